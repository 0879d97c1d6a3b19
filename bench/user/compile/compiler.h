// Runs nvcc or the C compiler on the texts that rewrite.h describes.
#pragma once

#include "bench/user/compile/toolchain.h"
#include "bench/worker/supervisor.h"

// If the compiler refuses the texts, these give its `messages` instead. The caller frees each string.
//
// The front end preprocesses the texts into `output`; or if that is NULL, checks their syntax.
bool compiler_front_end(Supervisor *supervisor, const Lines *texts, CompileOptions options, char **output,
                        char **messages, Error *error);

// Builds a module, unless the cache has it.
bool compiler_build(Supervisor *supervisor, const Lines *texts, CompileOptions options, char **module, char **messages,
                    Error *error);
