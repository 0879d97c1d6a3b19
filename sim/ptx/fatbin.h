// The container in which nvcc embeds device code. NVIDIA does not document it: its layout here is that of CUDA 11 to
// 13, uncompressed (-Xfatbin -compress=false).
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    const char *ptx; // for the newest architecture up to the one asked for, or NULL
    size_t ptx_size;
    const unsigned char *cubin; // machine code for the same architecture, or NULL
    size_t cubin_size;
} Fatbin;

// `wrapper` is what nvcc passes to __cudaRegisterFatBinary.
Fatbin fatbin_open(const void *wrapper, int capability);

// What ptxas made of a kernel. Both are 0 without a cubin.
typedef struct {
    int registers, stack_bytes;
} CubinFacts;

CubinFacts fatbin_kernel_facts(const Fatbin *fatbin, const char *kernel);
