// A row of core/types.h, at run time.
#pragma once

#include "core/words.h"

typedef struct {
    size_t size;
    int precision, range;
    Type summed_in;
    int tensor_from;
    const char *cuda_header, *cuda_type;
} TypeFacts;

const TypeFacts *type_facts(Type type);

// Whether its sums must be kept in a wider type, and only the result rounded.
static inline bool type_is_narrow(Type type) { return type_facts(type)->summed_in != type; }
