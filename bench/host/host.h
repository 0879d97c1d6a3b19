// What every row says of the computer that it was measured on.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// Names the host in place of the system. Containers change their names, and cloned disks share one.
#define HOST_VARIABLE "GEMMLAB_HOST"

typedef struct {
    char name[256], cpu[128];
    int cores;      // the CPUs that we may use, which is the default number of threads
    bool is_hybrid; // those CPUs are of two kinds
    size_t cache_bytes;
    char environment[1024]; // the variables that are set and can change a result
} Host;

Host host_describe(void);
