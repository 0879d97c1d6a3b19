#include "core/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void error_set(Error *error, ExitStatus status, const char *format, ...) {
    char message[MESSAGE_SIZE]; // an argument may be the previous message
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, tr(error->language, format), arguments);
    va_end(arguments);
    memcpy(error->message, message, strlen(message) + 1);
    error->status = status;
}

ExitStatus error_print(const Error *error) {
    fprintf(stderr, "gemmlab: %s\n", error->message);
    return error->status;
}
