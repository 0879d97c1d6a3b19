// A string held by value: a name, an expression, or a sentence or two.
#pragma once

typedef struct {
    char text[800];
} String;

// printf into a String. What does not fit is cut between characters, and an ellipsis marks the cut.
__attribute__((format(printf, 1, 2))) String string_format(const char *format, ...);

// Adds an item to a list, after `separator` unless it is the first. An empty item adds nothing.
void string_join(String *list, const char *separator, const char *item);
