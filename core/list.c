#include "core/list.h"

#include <string.h>

#include "core/error.h"

static void *or_exit(void *memory) {
    if (memory) return memory;
    fputs("gemmlab: out of memory\n", stderr);
    exit(EXIT_INTERNAL);
}

void *make_room(void *items, size_t count, size_t *capacity, size_t item_size) {
    if (count < *capacity) return items;
    *capacity = *capacity ? 2 * *capacity : 8;
    return or_exit(reallocarray(items, *capacity, item_size));
}

void *allocate(size_t count, size_t item_size) { return or_exit(calloc(count ? count : 1, item_size)); }

char *new_string_from(const char *format, va_list arguments) {
    char *text = NULL;
    return or_exit(vasprintf(&text, format, arguments) < 0 ? NULL : text);
}

char *new_string(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = new_string_from(format, arguments);
    va_end(arguments);
    return text;
}

void lines_free(Lines *lines) {
    for (size_t i = 0; i < lines->count; i++) free(lines->items[i]);
    free(lines->items);
    *lines = (Lines){0};
}

void append_text(char *buffer, size_t size, const char *format, ...) {
    const size_t used = strlen(buffer);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(buffer + used, size - used, format, arguments);
    va_end(arguments);
}

FILE *text_open(TextBuffer *buffer) { return buffer->stream = or_exit(open_memstream(&buffer->text, &buffer->size)); }

char *text_close(TextBuffer *buffer) { return or_exit(fclose(buffer->stream) == 0 ? buffer->text : NULL); }
