// The functions that device code calls and the CUDA runtime provides: printf, assert, malloc and free.
#pragma once

#include "sim/machine/warp.h"

// One thread's call. `variables` are the call's: its result if it has one, and then its arguments.
void system_call(Launch *launch, const Instruction *in, const char *name, unsigned thread, const uint32_t *variables,
                 size_t count);
