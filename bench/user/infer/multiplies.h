// Whether a function that is not right is at least an attempt at the operation, and not a sum or a copy beside it.
#pragma once

#include "bench/user/infer/infer.h"

// By its text: it multiplies one array's element by another's.
bool span_multiplies(Span code);
bool text_multiplies(const UserKernel *kernel);

// By what it does; or by its text, if it leaves no output.
bool kernel_multiplies(UserKernel *kernel, const InferredCall *inferred, bool *multiplies, Error *error);
