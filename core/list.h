// Small allocations and growing arrays. If one of these fails the machine has nothing left, and the program exits.
// Operands, whose size the user chooses, are not allocated here.
#pragma once

#include <stdarg.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

// A growing array. Start it as {0}, and free its `items`.
#define LIST(type)                                                                                                     \
    struct {                                                                                                           \
        type *items; /* NOLINT(bugprone-macro-parentheses): a type cannot be parenthesised */                          \
        size_t count, capacity;                                                                                        \
    }

#define APPEND(list, ...)                                                                                              \
    ((list)->items = make_room((list)->items, (list)->count, &(list)->capacity, sizeof(__typeof__(*(list)->items))),   \
     (void)((list)->items[(list)->count++] = __VA_ARGS__))

// Points `item` at each of a list's items in turn. The list must not grow meanwhile.
// NOLINTBEGIN(bugprone-macro-parentheses): `item` is a name
#define FOR_EACH(item, list)                                                                                           \
    for (__typeof__(&*(list)->items) item = (list)->items; item < (list)->items + (list)->count; item++)
// NOLINTEND(bugprone-macro-parentheses)

// `items`, moved if need be so that it has room for one more than `count`.
__attribute__((returns_nonnull)) void *make_room(void *items, size_t count, size_t *capacity, size_t item_size);

// Zeroed memory for `count` items.
__attribute__((returns_nonnull)) void *allocate(size_t count, size_t item_size);

// printf into a new string, which the caller frees.
__attribute__((format(printf, 1, 2), returns_nonnull)) char *new_string(const char *format, ...);

__attribute__((format(printf, 1, 0), returns_nonnull)) char *new_string_from(const char *format, va_list arguments);

// Strings that the list owns. Start it as {0}.
typedef LIST(char *) Lines;

void lines_free(Lines *lines);

// printf onto the end of the string in `buffer`, cutting what does not fit.
__attribute__((format(printf, 3, 4))) void append_text(char *buffer, size_t size, const char *format, ...);

// A string that is written as a stream.
typedef struct {
    FILE *stream;
    char *text;
    size_t size;
} TextBuffer;

__attribute__((returns_nonnull)) FILE *text_open(TextBuffer *buffer);

// The caller frees the text.
__attribute__((returns_nonnull)) char *text_close(TextBuffer *buffer);
