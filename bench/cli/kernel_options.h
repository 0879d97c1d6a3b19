// The KERNEL options, which `check`, `explain` and `run` share. Each belongs to the file before it; those that come
// before any file belong to them all.
#pragma once

#include "bench/cli/options.h"
#include "bench/user/kernel_file.h"

typedef enum {
    KERNEL_ENTRY,
    KERNEL_NAME,
    KERNEL_ARGS,
    KERNEL_GRID,
    KERNEL_SHARED,
    KERNEL_LAYOUT,
    KERNEL_DEFINE,
    KERNEL_WITH,
    KERNEL_HOST_POINTERS,
    KERNEL_OPTION_COUNT
} KernelOption;

// A command borrows these.
extern const Option kernel_options[KERNEL_OPTION_COUNT];

// `first` is the number of the first of them in the command's syntax. `naming` is the number of the option that names
// a file, or GIVEN_OPERAND. The files point into the arguments; free them whether or not this succeeds.
bool kernel_files_read(const Arguments *arguments, size_t first, size_t naming, KernelFiles *files, Error *error);
