// Compiles a user kernel, and learns its signature, its type and where it runs.
#pragma once

#include "bench/user/user_kernel.h"

// `messages` gets the compiler's if it does not compile.
bool kernel_load(UserKernel *kernel, char **messages, Error *error);
