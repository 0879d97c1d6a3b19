// Reading and writing an element of any type on the host. Every value of every type is exact as a double.
#pragma once

#include "core/bfloat.h"
#include "core/half.h"
#include "core/words.h"

// Each `storage` of core/types.h has such a pair.
#define VALUE_OF_float(element) (element)
#define NEAREST_float(value) (float)(value)
#define VALUE_OF_double(element) (element)
#define NEAREST_double(value) (value)
#define VALUE_OF_int32_t(element) (element)
#define NEAREST_int32_t(value) (int32_t)(value)
#define VALUE_OF_Half(element) half_value(element)
#define NEAREST_Half(value) half_nearest((float)(value))
#define VALUE_OF_Bfloat(element) bfloat_value(element)
#define NEAREST_Bfloat(value) bfloat_nearest((float)(value))

static inline double value_at(Type type, const void *data, size_t index) {
#define READ(ID, name, storage, ...)                                                                                   \
    if (type == TYPE_##ID) return (double)VALUE_OF_##storage(((const storage *)data)[index]);
    GEMMLAB_TYPES(READ, )
#undef READ
    return NAN;
}

static inline void put_value(Type type, void *data, size_t index, double value) {
#define WRITE(ID, name, storage, ...)                                                                                  \
    if (type == TYPE_##ID) ((storage *)data)[index] = NEAREST_##storage(value);
    GEMMLAB_TYPES(WRITE, )
#undef WRITE
}
