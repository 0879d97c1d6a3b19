// Builds a module with nvcc or the C compiler, unless the cache has it.
#pragma once

#include "bench/worker/supervisor.h"

typedef struct {
    bool cuda;
    int capability; // of the GPU, or 0 if there is none
    bool cublas, openmp, openacc;
    bool unoptimised;   // so that a variable that threads share lives in memory, where their race shows
    const char *native; // the CPU's name, for code that uses its intrinsics; or NULL
} CompileOptions;

// The caller frees the module's path. If the compiler refuses the text, `messages` gets what it said instead.
bool compiler_build(Supervisor *supervisor, const char *text, CompileOptions options, char **module, char **messages,
                    Error *error);

// A program of the CUDA toolkit, or NULL. The caller frees it.
char *toolkit_program(const char *name);
