// The element types, one row each. The enumeration, the names, the verifier's inputs and limits, the registry, and what
// `check` accepts in a user's file all follow from this table. New rows go at the end: plugins hold these numbers.
//
// This text is compiled into every module of a user's kernel too. So it includes nothing, and its name has a prefix.
#ifndef GEMMLAB_TYPES

// ROW(ID, name, storage, bits, range, summed_in, tensor_from, cuda_header, (cuda_type, others...), ...)
//
//   storage       the host's type for an element; core/element.h converts it
//   bits          in the significand, or 0 for an integer
//   range         every finite number is under 2 to this power
//   summed_in     the type in which a kernel must keep its sums
//   tensor_from   the oldest compute capability whose tensor cores serve the type; core/cards.c has the exceptions
//   cuda_header   declares cuda_type, if CUDA C++ does not have it built in
//   others        types, such as vectors, that a user's kernel may point to instead
//
// Any further arguments are passed on to ROW.
// clang-format off
#define GEMMLAB_TYPES(ROW, ...) \
    ROW(F32,  f32,  float,   24, 128,  F32, 70, "", (float, float2, float4), __VA_ARGS__) \
    ROW(F64,  f64,  double,  53, 1024, F64, 80, "", (double, double2), __VA_ARGS__) \
    ROW(I32,  i32,  int32_t, 0,  31,   I32, 72, "", (int, unsigned, int2, int4), __VA_ARGS__) \
    ROW(F16,  f16,  Half,    11, 16,   F32, 70, "cuda_fp16.h", (__half, __half2), __VA_ARGS__) \
    ROW(BF16, bf16, Bfloat,  8,  128,  F32, 80, "cuda_bf16.h", (__nv_bfloat16, __nv_bfloat162), __VA_ARGS__)
// clang-format on

#endif
