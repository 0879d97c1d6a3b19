// The enumerations that are spelled out on the command line and in results files.
// In each, 0 means "does not apply" and is an empty cell.
#pragma once

#include <stddef.h>

#include "core/error.h"
#include "core/string_value.h"
#include "core/types.h"

typedef enum {
    OP_NONE,
#define OPERATION(ID, file, name) OP_##ID,
#include "core/operations.def"
    OP_COUNT
} Op;

#define TYPE_ENUMERATOR(ID, ...) TYPE_##ID,
typedef enum { TYPE_NONE, GEMMLAB_TYPES(TYPE_ENUMERATOR, ) TYPE_COUNT } Type; // TYPE_F32 and so on
typedef enum { CACHE_NONE, CACHE_COLD, CACHE_WARM, CACHE_COUNT } Cache;
typedef enum { MEMORY_NONE, MEMORY_PAGEABLE, MEMORY_PINNED, MEMORY_COUNT } Memory;
typedef enum { DEVICE_NONE, DEVICE_CPU, DEVICE_GPU, DEVICE_COUNT } Device;
typedef enum { UNIT_NONE, UNIT_FMA, UNIT_TENSOR, UNIT_SPLIT, UNIT_COUNT } Unit;
typedef enum { KIND_NONE, KIND_POINT, KIND_CEILING, KIND_COUNT } Kind;
typedef enum {
    STATUS_NONE,
    STATUS_OK,
    STATUS_WRONG,
    STATUS_CRASHED,
    STATUS_TIMEOUT,
    STATUS_SKIPPED,
    STATUS_COUNT
} Status;

typedef struct {
    const char *const *names; // indexed by the enumeration
    int count;
} Words;

extern const Words op_words, type_words, cache_words, memory_words, device_words, unit_words, kind_words, status_words;

// A set of one enumeration's values.
typedef unsigned Set;
#define SET(value) (1u << (value))
#define FLOATS (SET(TYPE_F32) | SET(TYPE_F64))
#define FLOATS_AND_I32 (FLOATS | SET(TYPE_I32))
#define FLOATS_AND_F16 (FLOATS | SET(TYPE_F16))
#define F32_ALONE SET(TYPE_F32)
#define F64_ALONE SET(TYPE_F64)
#define F32_AND_I32 (SET(TYPE_F32) | SET(TYPE_I32))
#define F64_AND_F16 (SET(TYPE_F64) | SET(TYPE_F16))
#define NARROW_FLOATS (SET(TYPE_F16) | SET(TYPE_BF16))

static inline bool set_has_several(Set set) { return set & (set - 1); }

static inline const char *word_name(const Words *words, int value) { return words->names[value]; }

// The value that `name` spells in any letter case, or -1.
int word_find(const Words *words, const char *name);

typedef String WordList; // its name in the plugin interface

// The names of a set's values, with `separator` between them. ~0u lists them all.
String words_join(const Words *words, Set set, const char *separator);

size_t type_size(Type type);

// The bits in the type's significand, or 0 for an exact integer type.
int type_precision(Type type);

static inline bool unit_is_tensor(Unit unit) { return unit == UNIT_TENSOR || unit == UNIT_SPLIT; }

// Wrong, crashed or timed out: a status that makes a run exit with EXIT_FINDING.
bool status_is_finding(Status status);
