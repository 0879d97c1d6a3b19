// What reading a function's text tells of it, before it is compiled.
#pragma once

#include "bench/user/user_kernel.h"

// Finds what it depends on, its parameters and its device. `type` is TYPE_NONE to go by the function's own.
UserKernel kernel_inspect(Program *program, const Item *function, Op op, Type type);

// Finds its launch, its template's values and its constants. This searches the whole file.
void kernel_find_constants(UserKernel *kernel);

// Gives another guess to the template's parameters that have no value from the file or the options. Returns false if
// there are not so many guesses.
bool kernel_invent_values(UserKernel *kernel, size_t attempt);
