// The ways to compile and run a user's file. Each is a row of one table.
#pragma once

#include "bench/user/compile/extras.h"
#include "core/command_line.h"
#include "core/error.h"

enum {
    TOOLCHAIN_C,
    TOOLCHAIN_OPENACC,
    TOOLCHAIN_CPP,
    TOOLCHAIN_CPP_OPENACC,
    TOOLCHAIN_CUDA,
    TOOLCHAIN_SIMULATED,
    TOOLCHAIN_COUNT
};

typedef enum { DIALECT_C, DIALECT_CPP, DIALECT_CUDA } Dialect;

typedef struct Toolchain Toolchain;

typedef struct {
    const Toolchain *toolchain;
    int capability; // of the GPU, or 0 if there is none
    bool cublas, openmp;
    bool unoptimised;     // so that a variable that threads share lives in memory, where their race shows
    bool checks_indices;  // of std::vector, which has no guard zones
    const char *native;   // the CPU's name, for code that uses its intrinsics; or NULL
    bool includes_extras; // their CUDA sources are compiled as part of the text, which lets kernels call into them
    const Extras *extras; // or NULL
} CompileOptions;

struct Toolchain {
    Dialect dialect;
    bool is_simulated;        // its modules are linked to the simulator's stand-in for cudart
    const char *source_name;  // of the text that the compiler is given
    const char *syntax_check; // the flag that stops the compiler once it has seen any errors
    bool (*start_command)(CompileOptions options, CommandLine *line, Error *error); // the compiler, and its flags
    const char *endings;         // of the files that it is the first choice for, or NULL
    const Toolchain *offloading; // the one to try first if the file has OpenACC directives, or NULL
};

extern const Toolchain toolchains[TOOLCHAIN_COUNT];

// By the file's ending; or NULL.
const Toolchain *toolchain_for(const char *path);

static inline bool is_cuda(const Toolchain *toolchain) { return toolchain->dialect == DIALECT_CUDA; }

// The command that builds the stand-in for cudart, which is C, against the headers of the toolkit in use.
bool start_stand_in_command(CommandLine *line, Error *error);
