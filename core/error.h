// The one error idiom: a function that can fail returns false and leaves the reason in its last argument.
#pragma once

#include <stdbool.h>

#include "core/text.h"

typedef enum {
    EXIT_OK = 0,
    EXIT_FINDING = 1,  // wrong, crashed, timed out or slower
    EXIT_USAGE = 2,    // bad usage or input
    EXIT_MISSING = 3,  // something asked for by name is not on this machine
    EXIT_INTERNAL = 4, // our own failure, such as a full disk
} ExitStatus;

enum { MESSAGE_SIZE = 1024 };

// Start one as `Error error = {.language = language};`.
typedef struct {
    Language language;
    ExitStatus status;
    char message[MESSAGE_SIZE];
} Error;

// Translates `format` into the error's language and fills the error in.
__attribute__((format(printf, 3, 4))) void error_set(Error *error, ExitStatus status, const char *format, ...);

// Sets the error and yields false, as in `return fail(error, EXIT_USAGE, "...")`. A macro, so that compilers and
// analysers can see the false.
#define fail(...) (error_set(__VA_ARGS__), false)

// Prints the error on stderr, and returns its status.
ExitStatus error_print(const Error *error);
