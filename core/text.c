#include "core/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/prefix.h"

static int compare_english(const void *english, const void *entry) {
    return strcmp(english, ((const Translation *)entry)->english);
}

const char *tr(Language language, const char *english) {
    if (language == LANGUAGE_EN) return english;
    const Translation *found =
        bsearch(english, russian_catalogue, russian_catalogue_count, sizeof *found, compare_english);
    return found ? found->translated : english;
}

void say(Language language, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, tr(language, format), arguments);
    va_end(arguments);
    fputc('\n', stderr);
}

Language language_of_locale(void) {
    static const char *const variables[] = {"LC_ALL", "LC_MESSAGES", "LANG", NULL};
    for (size_t i = 0; variables[i]; i++) {
        const char *value = getenv(variables[i]);
        if (value && *value) return starts_with(value, "ru") ? LANGUAGE_RU : LANGUAGE_EN;
    }
    return LANGUAGE_EN;
}
