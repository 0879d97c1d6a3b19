// What a kernel's launch by the file's own `main` says of how it is meant to be called.
#pragma once

#include "bench/user/host_calls.h"
#include "bench/user/infer/roles.h"

// What it passes for a parameter, or for a member of a struct that it passes by value. Returns false for other slots.
bool seen_launch_value(const UserKernel *kernel, const HostCall *launch, size_t slot, uint64_t *value);

// The allocation that it passes as an operand, given the call's roles; or NULL.
const HostCall *seen_launch_buffer(const UserKernel *kernel, const HostCall *launch, const Call *call, Operand operand);

// The next launch of the kernel that takes this one's output as an input, as a sum's second pass does; or NULL.
const HostCall *seen_launch_next_pass(const UserKernel *kernel, const HostCall *launch, const Call *call);

// The size whose operands would fill its buffers exactly, given the call's roles; or all zeros.
Shape seen_launch_buffer_size(const UserKernel *kernel, const Call *call);

// The size that it passes, given the call's roles; or all zeros.
Shape seen_launch_size(const UserKernel *kernel, const HostCall *launch, const Call *call);

Launch seen_launch_shape(const HostCall *launch);

// An integer that was taken for a size gets the launch's value instead, if no buffer has it as a side.
void seen_launch_fix_numbers(const UserKernel *kernel, Calls *calls);
