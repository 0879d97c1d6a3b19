// Runs nvcc or the C compiler on the texts that rewrite.h describes.
#pragma once

#include "bench/worker/supervisor.h"

typedef struct {
    bool cuda;
    int capability; // of the GPU, or 0 if there is none
    bool cublas, openmp, openacc;
    bool unoptimised;   // so that a variable that threads share lives in memory, where their race shows
    const char *native; // the CPU's name, for code that uses its intrinsics; or NULL
} CompileOptions;

// If the compiler refuses the texts, these give its `messages` instead. The caller frees each string.
//
// The front end preprocesses the texts into `output`; or if that is NULL, checks their syntax.
bool compiler_front_end(Supervisor *supervisor, const Lines *texts, CompileOptions options, char **output,
                        char **messages, Error *error);

// Builds a module, unless the cache has it.
bool compiler_build(Supervisor *supervisor, const Lines *texts, CompileOptions options, char **module, char **messages,
                    Error *error);

// A program of the CUDA toolkit, or NULL. The caller frees it.
char *toolkit_program(const char *name);
