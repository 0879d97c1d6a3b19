// How much of the machine this process may use. A container or a Slurm job gets less than the hardware has.
// `root` is put before each path under /proc and /sys: it is "" except in tests.
#pragma once

#include <stddef.h>

// The CPUs' worth of time that cgroups allow, rounded down but at least 1; INT_MAX where there is no quota.
int cpu_quota(const char *root);

// The bytes that can be allocated and used without swapping or waking the OOM killer.
size_t memory_available(const char *root);

// How far the main thread's stack has ever grown.
size_t stack_bytes_used(void);
