// Text as Windows programs save it.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// Whether a byte of UTF-8 is in the middle of a character.
static inline bool continues_character(char byte) { return (byte & 0xc0) == 0x80; }

// Returns a new UTF-8 string and sets `size` to its length, or returns NULL if the bytes are not in that encoding.
char *encoding_to_utf8(const char *encoding, const char *bytes, size_t *size);

// The kind of UTF-16 that the bytes are in, or NULL: by the byte-order mark, or else by the zero half of a first
// Latin letter.
const char *encoding_if_wide(const char *bytes, size_t size);
