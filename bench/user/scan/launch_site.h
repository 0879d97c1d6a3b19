// Where a file launches a kernel itself: kernel<<<grid, block, shared>>>(arguments).
#pragma once

#include "bench/user/scan/resolve.h"

typedef struct {
    Scope scope; // its `at` is NULL if there is no launch
    unsigned line;
    Span template_arguments, configuration, arguments;
    bool has_rival; // another launch of the kernel differs, and only running the program would tell which counts
} LaunchSite;

// The kernel's last launch.
LaunchSite site_find(const Outline *outline, const Item *kernel);

enum { AXES = 3 };

// A launch's shape, in terms of the sizes. The grid and the shared memory may also be in terms of the block.
typedef struct {
    String grid[AXES], block[AXES], shared;
} Launch;

// `sizes` has an entry for each argument: the size that it is taken for, as in "n", or NULL.
// `merged` is set if one variable is passed as several sizes, so that the launch cannot tell them apart.
bool site_launch(const LaunchSite *site, const char *const *sizes, size_t count, Launch *launch, bool *merged);

// The value of an argument, if it is a constant.
bool site_argument(const LaunchSite *site, size_t index, double *value);
