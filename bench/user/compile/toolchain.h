// The ways to compile and run a user's file. Each is a row of one table.
#pragma once

#include "core/command_line.h"
#include "core/error.h"

typedef enum { TOOLCHAIN_C, TOOLCHAIN_OPENACC, TOOLCHAIN_CUDA, TOOLCHAIN_SIMULATED, TOOLCHAIN_COUNT } ToolchainKind;
typedef enum { DIALECT_C, DIALECT_CUDA } Dialect;

typedef struct Toolchain Toolchain;

typedef struct {
    const Toolchain *toolchain;
    int capability; // of the GPU, or 0 if there is none
    bool cublas, openmp;
    bool unoptimised;   // so that a variable that threads share lives in memory, where their race shows
    const char *native; // the CPU's name, for code that uses its intrinsics; or NULL
} CompileOptions;

struct Toolchain {
    Dialect dialect;
    bool is_simulated;        // its modules are linked to the simulator's stand-in for cudart
    const char *source_name;  // of the text that the compiler is given
    const char *syntax_check; // the flag that stops the compiler once it has seen any errors
    bool (*start_command)(CompileOptions options, CommandLine *line, Error *error); // the compiler, and its flags
};

extern const Toolchain toolchains[TOOLCHAIN_COUNT];

static inline bool is_cuda(const Toolchain *toolchain) { return toolchain->dialect == DIALECT_CUDA; }

// The command that builds the stand-in for cudart, which is C, against the headers of the toolkit in use.
bool start_stand_in_command(CommandLine *line, Error *error);
