// A string held by value: a name, an expression, or a sentence or two.
#pragma once

#include "core/text.h"

typedef struct {
    char text[800];
} String;

// printf into a String. What does not fit is cut between characters, and an ellipsis marks the cut.
__attribute__((format(printf, 1, 2))) String stringf(const char *format, ...);

// The same, with the format translated.
#define trf(language, format, ...) stringf(tr(language, format), __VA_ARGS__)

// Adds an item to a list, after `separator` unless it is the first. An empty item adds nothing.
void string_join(String *list, const char *separator, const char *item);
