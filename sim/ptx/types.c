#include "sim/ptx/types.h"

#include <string.h>

const PtxTypeFacts ptx_types[PTX_TYPE_COUNT] = {
    [PTX_NONE] = {"", 4},
    [PTX_PRED] = {"pred", 4},
    [PTX_B8] = {"b8", 1},
    [PTX_B16] = {"b16", 2},
    [PTX_B32] = {"b32", 4},
    [PTX_B64] = {"b64", 8},
    [PTX_U8] = {"u8", 1},
    [PTX_U16] = {"u16", 2},
    [PTX_U32] = {"u32", 4},
    [PTX_U64] = {"u64", 8},
    [PTX_S8] = {"s8", 1, true},
    [PTX_S16] = {"s16", 2, true},
    [PTX_S32] = {"s32", 4, true},
    [PTX_S64] = {"s64", 8, true},
    [PTX_F16] = {"f16", 2, false, 5, 10},
    [PTX_F16X2] = {"f16x2", 4, false, 5, 10, PTX_F16},
    [PTX_BF16] = {"bf16", 2, false, 8, 7},
    [PTX_BF16X2] = {"bf16x2", 4, false, 8, 7, PTX_BF16},
    [PTX_TF32] = {"tf32", 4, false, 8, 10},
    [PTX_F32] = {"f32", 4, false, 8, 23},
    [PTX_F64] = {"f64", 8, false, 11, 52},
};

PtxType ptx_type_named(const char *name) {
    for (PtxType type = PTX_PRED; type < PTX_TYPE_COUNT; type++)
        if (strcmp(ptx_types[type].name, name) == 0) return type;
    return PTX_NONE;
}

Space ptx_space_named(const char *name) {
    static const char *const names[SPACE_COUNT] = {"", "global", "shared", "const", "local", "param", "reg"};
    for (Space space = SPACE_GLOBAL; space < SPACE_COUNT; space++)
        if (strcmp(names[space], name) == 0) return space;
    return strcmp(name, "shared::cta") == 0 ? SPACE_SHARED : SPACE_GENERIC;
}
