// PTX's types and state spaces.
#pragma once

#include <stdbool.h>

// clang-format off
typedef enum {
    PTX_NONE, PTX_PRED,
    PTX_B8, PTX_B16, PTX_B32, PTX_B64,
    PTX_U8, PTX_U16, PTX_U32, PTX_U64,
    PTX_S8, PTX_S16, PTX_S32, PTX_S64,
    PTX_F16, PTX_F16X2, PTX_BF16, PTX_BF16X2, PTX_TF32, PTX_F32, PTX_F64,
    PTX_TYPE_COUNT
} PtxType;
// clang-format on

typedef struct {
    const char *name;
    unsigned bytes;
    bool is_signed;
    int exponent_bits, fraction_bits; // 0 for an integer
    PtxType half;                     // for a pair of 16-bit floats, the type of each
} PtxTypeFacts;

extern const PtxTypeFacts ptx_types[PTX_TYPE_COUNT];

static inline bool ptx_is_float(PtxType type) { return ptx_types[type].exponent_bits > 0; }

// The type of this name, without its dot; or PTX_NONE.
PtxType ptx_type_named(const char *name);

typedef enum {
    SPACE_GENERIC,
    SPACE_GLOBAL,
    SPACE_SHARED,
    SPACE_CONSTANT,
    SPACE_LOCAL,
    SPACE_PARAM,
    SPACE_REGISTER,
    SPACE_COUNT
} Space;

// The state space of this name, without its dot; or SPACE_GENERIC.
Space ptx_space_named(const char *name);
