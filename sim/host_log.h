// What host code asks of the GPU, call by call. The log holds no pointers, so it can lie in memory that another process
// reads once this one has crashed or been stopped.
#pragma once

#include "sim/report.h"

enum { MAX_HOST_CALLS = 8192, MAX_FRAMES = 6, MAX_ARGUMENTS = 24, MAX_STRUCT_WORDS = 16 };

typedef struct {
    SimCallKind kind;
    uint64_t to, from;
    size_t bytes;         // of a launch, its dynamic shared memory
    SimMemoryKind memory; // at `to`
    ShortText failure;    // or ""

    size_t rows, elements; // of an array whose shape is known, as a Python script's are; or 0
    bool is_unset;         // such an array has had nothing stored in it

    // Where it was called from, innermost first, as offsets into the program's shared object. The unused ones are 0.
    uint32_t frames[MAX_FRAMES];

    // A variable's:
    ShortText variable; // as the source names it
    bool is_constant;

    // A launch's:
    char kernel[256]; // as the linker names it
    unsigned grid[3], block[3];
    size_t argument_count;
    uint64_t arguments[MAX_ARGUMENTS]; // the first 8 bytes of each
    uint32_t host_arguments;           // a bit for each that is an address in the host's own memory

    // The arguments of over 8 bytes, whole, for as long as there is room. Each has the words up to its end.
    uint64_t struct_words[MAX_STRUCT_WORDS];
    uint8_t struct_ends[MAX_ARGUMENTS];
} HostCall;

typedef struct {
    size_t count;
    bool is_full;
    bool wanted_input; // it read its input, which is empty, so the calls that followed were left out
    HostCall calls[MAX_HOST_CALLS];
} HostLog;

// Keeps a log until the next sim_begin. `code` is any address in the program's shared object. Meanwhile a launch that
// is too large runs in part or not at all, and the program goes on.
void sim_keep_log(Simulator *simulator, HostLog *log, const void *code);
