// What a file's host code was seen to ask of the GPU, and a kernel's launches among that.
#pragma once

#include "bench/user/user_kernel.h"

// The last allocation before a call that holds an address, or NULL.
const HostCall *host_calls_allocation(const HostRun *run, const HostCall *before, uint64_t address);

// The only variable of this name, if it starts as zeros; or NULL.
const HostCall *host_calls_variable(const HostRun *run, const char *name);

// The first of a kernel's launches by `main` that has the most threads, since a smaller may be a warm-up; or NULL.
const HostCall *host_calls_launch(const UserKernel *kernel);

// Whether every launch of the kernel passes what this one does for a parameter.
bool host_calls_always_pass(const UserKernel *kernel, const HostCall *launch, size_t slot);

// The value that `main` gives to a parameter of the kernel's template.
bool host_calls_template_value(const UserKernel *kernel, size_t index, double *value);
