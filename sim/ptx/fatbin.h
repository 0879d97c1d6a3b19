// The container in which nvcc embeds device code. NVIDIA does not document it: its layout here is that of CUDA 11 to
// 13, uncompressed (-Xfatbin -compress=false).
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    const char *ptx; // for the newest architecture up to the one asked for, or NULL
    size_t ptx_size;
    const struct FatbinHeader *header;
} Fatbin;

// `wrapper` is what nvcc passes to __cudaRegisterFatBinary.
Fatbin fatbin_open(const void *wrapper, int capability);

// What ptxas made of a kernel. All are 0 without machine code.
typedef struct {
    int capability, registers, stack_bytes;
} CubinFacts;

// From the machine code for the newest architecture up to `capability`, or else from the newest of all.
CubinFacts fatbin_kernel_facts(const Fatbin *fatbin, int capability, const char *kernel);
