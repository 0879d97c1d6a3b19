// What every row says of the computer that it was measured on.
#pragma once

#include <stddef.h>

typedef struct {
    char name[256], cpu[128];
    int cores; // the CPUs that we may use, which is the default number of threads
    size_t cache_bytes;
    char environment[1024]; // the variables that are set and can change a result
} Host;

Host host_describe(void);
