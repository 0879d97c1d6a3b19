// Tests of how a string begins.
#pragma once

#include <stdbool.h>
#include <string.h>

static inline bool starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

// What follows the prefix, or NULL if the text does not start with it. As with strchr, the caller keeps the const.
static inline char *after_prefix(const char *text, const char *prefix) {
    return starts_with(text, prefix) ? (char *)text + strlen(prefix) : NULL;
}
