// A user kernel's modules. It needs several if a --define is tied to the point, or if it is both examined and timed
// with OpenMP. Each is built when it is first asked for.
#pragma once

#include "bench/user/user_kernel.h"

// Puts the module's path in the request, whose kind must be set. `messages` gets the compiler's if it does not compile.
bool modules_find(UserKernel *kernel, const Call *call, Problem problem, int capability, Request *request,
                  char **messages, Error *error);

// Whether its dependencies compile when its template is not instantiated.
bool modules_compile_uninstantiated(UserKernel *kernel, Error *error);
