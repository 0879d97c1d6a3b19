// What the program and its OpenACC module agree on.
#pragma once

#include "build_facts.h"
#include "core/variant.h"

typedef struct {
    char version[32];
    size_t layout;
    const Variant *variants; // ends with one that has no family
} OpenaccModule;

#define MODULE_SYMBOL "gemmlab_openacc"
extern const OpenaccModule gemmlab_openacc;

// This and the version tell a module from another build, whose structures may differ.
#define MODULE_LAYOUT (sizeof(Job) + sizeof(Code) + sizeof(Library) + sizeof(Family) + sizeof(Variant))
