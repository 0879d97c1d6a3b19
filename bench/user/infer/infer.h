// Works out how a function is meant to be called.
#pragma once

#include "bench/user/infer/inferred_call.h"
#include "core/filters.h"

// `pinned` gives --op, --size and --block. It fails if the function cannot be called, or if the user must choose.
bool infer_call(UserKernel *kernel, const Filters *pinned, InferredCall *inferred, Error *error);
