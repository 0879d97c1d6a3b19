#include "core/string_value.h"

#include <string.h>

#include "core/encoding.h"
#include "core/list.h"

String stringf(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = new_string_from(format, arguments);
    va_end(arguments);
    String result;
    size_t length = strnlen(text, sizeof result.text - sizeof "…");
    while (length && continues_character(text[length])) length--;
    snprintf(result.text, sizeof result.text, "%.*s%s", (int)length, text, text[length] ? "…" : "");
    free(text);
    return result;
}

void string_join(String *list, const char *separator, const char *item) {
    if (*item) *list = stringf("%s%s%s", list->text, *list->text ? separator : "", item);
}
