// A set of strings that owns one copy of each, and can keep a number beside it.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// Start it as {0}.
typedef struct {
    char **slots;
    size_t *numbers;
    size_t count, capacity;
} StringSet;

// The set's own copy of `text`, added if it is new. Equal strings give equal pointers.
const char *string_set_add(StringSet *set, const char *text);

// The same for a string from new_string, which it frees.
const char *string_set_take(StringSet *set, char *text);

bool string_set_has(const StringSet *set, const char *text);

// The number kept with `text`, which is added with 0 if it is new. The pointer lasts until the set next grows.
size_t *string_set_number(StringSet *set, const char *text);

// That number, or 0 if the set lacks the text.
size_t string_set_find(const StringSet *set, const char *text);

void string_set_free(StringSet *set);
