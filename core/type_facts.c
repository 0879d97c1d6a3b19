#include "core/type_facts.h"

#include "core/element.h"

#define FIRST_NAME(first, ...) #first
#define FACTS(ID, name, storage, bits, range, summed_in, tensor_from, cuda_header, cuda_types, ...)                    \
    [TYPE_##ID] = {sizeof(storage), bits, range, TYPE_##summed_in, tensor_from, cuda_header, FIRST_NAME cuda_types},
static const TypeFacts facts[TYPE_COUNT] = {GEMMLAB_TYPES(FACTS, )};

const TypeFacts *type_facts(Type type) { return &facts[type]; }

size_t type_size(Type type) { return facts[type].size; }

int type_precision(Type type) { return facts[type].precision; }
