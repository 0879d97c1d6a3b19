// The calls of the C and C++ libraries that a module's linker sends here with --wrap.
// NOLINTBEGIN(bugprone-reserved-identifier)
#include <sys/time.h>
#include <time.h>

#include "sim/runtime/runtime.h"

// Programs often call exit on an error. That must end the run, and not the worker.
_Noreturn void __wrap_exit(int status) { sim_exit(gemmlab_simulator(), status); }

int __wrap_system(const char *command) { return 0; }

static void note_clock(void) { sim_note(gemmlab_simulator(), SIM_CLOCK, NULL, NULL, 0, NULL); }

static int64_t nanoseconds(clockid_t which) {
    struct timespec now;
    note_clock();
    clock_gettime(which, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

clock_t __wrap_clock(void) { return note_clock(), clock(); }
int __wrap_clock_gettime(clockid_t which, struct timespec *now) { return note_clock(), clock_gettime(which, now); }
int __wrap_gettimeofday(struct timeval *now, void *zone) { return note_clock(), gettimeofday(now, zone); }
double __wrap_omp_get_wtime(void) { return 1e-9 * (double)nanoseconds(CLOCK_MONOTONIC); }

// The `now` of std::chrono's clocks.
int64_t __wrap__ZNSt6chrono3_V212steady_clock3nowEv(void) { return nanoseconds(CLOCK_MONOTONIC); }
int64_t __wrap__ZNSt6chrono3_V212system_clock3nowEv(void) { return nanoseconds(CLOCK_REALTIME); }
// NOLINTEND(bugprone-reserved-identifier)
