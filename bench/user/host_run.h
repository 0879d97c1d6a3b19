// Runs a file's own host code against the simulator, to see what it really does: in a scratch folder, with no input,
// with `system` doing nothing, and under a short deadline.
#pragma once

#include "bench/user/host_calls.h"
#include "bench/user/run.h"

// Neither fails unless it is interrupted. A `main` that launches nothing is not built.
bool host_run_main(Program *program, MainOptions main, Error *error);

// Whether `main` launches kernels, and cannot be run since --define ties a macro to the size or the block.
bool host_run_is_ruled_out(const Program *program);
bool host_run_function(UserKernel *kernel, const Call *call, Shape shape, HostRun *run, Error *error);

// The line of the user's that made a call; its number is 0 if that is unknown.
SourceLine host_call_line(const HostRun *run, const Program *program, const HostCall *call);

// The line that launches a kernel, or a host function's first launch; or else the function's own.
SourceLine kernel_launch_line(const UserKernel *kernel);
