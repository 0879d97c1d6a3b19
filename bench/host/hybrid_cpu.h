// CPUs with cores of two kinds: Intel's P-cores and E-cores, AMD's dense cores, Arm's big.LITTLE.
#pragma once

#include <sched.h>
#include <stdbool.h>

// Whether these CPUs include both fast and slow cores. `root` is "", or a folder that stands for / in a test.
bool cpus_are_hybrid(const char *root, const cpu_set_t *cpus);
