// cuBLAS's products of narrow numbers, which run on the tensor cores. The job's library must be cuBLAS.
#pragma once

#include "core/variant.h"

typedef enum {
    MIXED_F16,        // f16 in and out, summed in f32
    MIXED_BF16,       // bf16 likewise
    MIXED_TF32,       // f32 in and out, with the inputs rounded to 11 bits
    MIXED_F16_TO_F32, // f16 in, f32 out
    MIXED_I8_TO_I32,  // int8 in, i32 out. B is given transposed, and rows must be multiples of 16 bytes.
} Mixture;

// C = A·B, all row-major. A stride is the number of elements from one row to the next.
typedef struct {
    Mixture mixture;
    size_t m, n, k;
    const void *a;
    size_t a_stride;
    const void *b;
    size_t b_stride;
    void *c;
    size_t c_stride;
    float keep; // this many times the old C is added, with ordinary rounding; not for integers
} MixedProduct;

bool mixed_multiply(const Job *job, MixedProduct product, Error *error);

// The job's own gemm.
bool mixed_gemm(const Job *job, Mixture mixture, Error *error);
