// Whether a function that fails is a faulty attempt at the operation, or is meant to do something else.
#pragma once

#include "bench/user/infer/search.h"

// Whether the code multiplies an element of one array by one of another.
bool span_multiplies(Span code);
bool text_multiplies(const UserKernel *kernel);

// Its name suggests the operation, and its text multiplies elements if and only if the operation does.
bool is_named_after_operation(const UserKernel *kernel);

// By its text alone.
bool text_attempts_operation(const UserKernel *kernel);

// By its behaviour, where it can be run.
bool kernel_attempts_operation(UserKernel *kernel, const Call *call, Score score, bool *attempts, Error *error);
