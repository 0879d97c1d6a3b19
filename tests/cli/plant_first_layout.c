// A plugin as version 0.1.0 compiled it: a Variant has five places for code, and the array's symbol has no number.
#include "core/variant.h"

#undef gemmlab_variants

#define DEFINE(name, Number)                                                                                           \
    static bool launch_##name(const Job *job, Error *error) {                                                          \
        (void)error;                                                                                                   \
        for (size_t i = 0; i < job->n; i++)                                                                            \
            ((Number *)job->out)[i] += (Number)job->scalar * ((const Number *)job->second)[i];                         \
        return true;                                                                                                   \
    }                                                                                                                  \
    static const Code code_##name = {.launch = launch_##name};                                                         \
    static const Family family_##name = {#name, DEVICE_CPU, KNOB_NONE, NULL, "planted"};
DEFINE(older_f32, float)
DEFINE(older_f64, double)

const struct {
    const Family *family;
    Op op;
    Set types;
    const Code *code[5];
} gemmlab_variants[] = {
    {&family_older_f32, OP_AXPY, SET(TYPE_F32), {[TYPE_F32] = &code_older_f32}},
    {&family_older_f64, OP_AXPY, SET(TYPE_F64), {[TYPE_F64] = &code_older_f64}},
    {0},
};
