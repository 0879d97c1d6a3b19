// What passes between a worker and a module, which is a user's function compiled with our glue into a shared object.
// This text is compiled into every module too, after core/types.h. So its names have a prefix.
#pragma once

#include <stddef.h>

#ifndef GEMMLAB_TYPES
#include "core/types.h"
#endif

// A C file may have a `bool` of its own.
#ifdef __cplusplus
using GemmlabBool = bool;
#else
typedef _Bool GemmlabBool;
#endif

enum { GEMMLAB_SLOTS = 32 };

typedef enum {
    GEMMLAB_OTHER,
    GEMMLAB_INTEGER,
    GEMMLAB_REAL,
    GEMMLAB_POINTER,
    GEMMLAB_ROWS, // a pointer to pointers to rows
    GEMMLAB_STREAM,
    GEMMLAB_HANDLE, // of cuBLAS
    GEMMLAB_FLAG,   // a bool or an enumeration
} GemmlabKind;

// GEMMLAB_F32 and so on have the values of Type.
#define GEMMLAB_ELEMENT(ID, ...) GEMMLAB_##ID,
typedef enum {
    GEMMLAB_UNTYPED, // void, or a struct
    GEMMLAB_TYPES(GEMMLAB_ELEMENT, ) GEMMLAB_UNSUPPORTED,
} GemmlabElement;

// A parameter, a struct's member, a variable or a function's result, as the compiler sees it.
typedef struct {
    GemmlabKind kind;
    GemmlabElement element; // what a pointer points to
    GemmlabBool is_const;   // likewise
    size_t width;           // of a row, in elements, if the type fixes it as `int a[][10]` does
    size_t capacity;        // in bytes, if it is itself an array
    GemmlabBool is_vector;  // a container such as std::vector, which knows its size
    size_t offset;          // of a member in its struct; only C++ tells it
} GemmlabSlot;

typedef struct {
    GemmlabSlot slots[GEMMLAB_SLOTS]; // the parameters come first
    GemmlabBool offloads;             // its OpenACC loops would run on a GPU
} GemmlabSignature;

typedef struct {
    void *pointer;
    size_t bytes; // that it points to
    double number;
    GemmlabBool is_given;       // it is otherwise left alone
    GemmlabBool is_host_output; // it is the output, and in the host's memory
    void **rows;                // pointers to each row, where the slot wants them
    size_t row_count;
} GemmlabValue;

typedef struct {
    unsigned grid[3], block[3];
    size_t shared_bytes;
} GemmlabShape;

// What became of a call.
typedef struct {
    GemmlabShape shape; // of the last launch, even one that was refused or had no blocks
    int launches;
    int thread_limit; // in a block
    char refusal[96]; // why CUDA would not launch it
    char failure[96]; // what went wrong while it ran
    int registers, blocks_per_multiprocessor;
    size_t shared_bytes;
} GemmlabResult;

typedef struct {
    GemmlabValue values[GEMMLAB_SLOTS];
    GemmlabShape shape;  // for a kernel
    GemmlabValue zeroed; // an output to fill with zeros first, if it is given
    void *stream;
    int gpu; // or -1
    GemmlabBool wants_resources, wants_large_shared, exchanges_grid;
    GemmlabResult result;
} GemmlabCall;

#ifdef __cplusplus
extern "C" {
#endif

// A module defines these.
void gemmlab_describe(GemmlabSignature *signature);
void gemmlab_call(GemmlabCall *call);

#ifdef __cplusplus
}
#endif
