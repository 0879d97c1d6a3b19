// Runs a CUDA function in the simulator, whether or not that is where it is judged.
#pragma once

#include "bench/user/run.h"

// False for code that is not CUDA, or that the simulator has already failed to run.
bool kernel_can_simulate(const UserKernel *kernel);

// The request gives the level. If the simulator cannot run it, the run ends as RUN_TOO_LARGE,
// and the kernel's `not_simulated` may say why. This fails only if it is interrupted.
bool kernel_simulate(UserKernel *kernel, const Call *call, Shape shape, Request *request, RunResult *run, Error *error);
