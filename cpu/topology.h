// The CPUs that this process may use, and how they share cores and caches.
#pragma once

#include <sched.h>
#include <stddef.h>

// The affinity mask that the process started with. Under OMP_PROC_BIND, the OpenMP runtime has narrowed the main
// thread's mask to one core before main begins, so asking the kernel is not enough.
cpu_set_t allowed_cpus(void);

// Lists the allowed CPUs, one from every core before any second hardware thread. Returns how many there are.
int cpus_by_core(int cpus[CPU_SETSIZE]);

// The total size of the L2 and L3 caches that the allowed CPUs reach, or 0 if the system does not say.
size_t cache_bytes(void);
