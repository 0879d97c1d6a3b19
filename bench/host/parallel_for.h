// Threads for making and checking data. They are not OpenMP's: that would leave a pool spinning beside OpenBLAS.
// Each call starts its threads and joins them, so none is alive while anything is timed.
#pragma once

#include <sched.h>
#include <stddef.h>

typedef struct {
    cpu_set_t cpus;
    int size;
} ThreadTeam;

// As many threads as the affinity mask and the cgroup's quota allow. Call it before any library pins this thread.
ThreadTeam available_threads(void);

typedef void (*RangeTask)(void *context, size_t begin, size_t end);

// Runs `task` on ranges that cover 0 to `count`. Each item is about `item_cost` elements' worth of work.
void parallel_for(const ThreadTeam *team, size_t count, size_t item_cost, RangeTask task, void *context);
