// Translation. Messages are written in English where they are used, and share/po/ru/*.po maps them to Russian.
//
// The program never calls setlocale, so numbers are read and written with a decimal point on every machine.
#pragma once

#include <stddef.h>

typedef enum { LANGUAGE_EN, LANGUAGE_RU } Language;

// Marks a literal that is stored now and passed to tr() later, so that the catalogue's test finds it.
#define TR(literal) literal

// The translation of a message or printf format, or the English where there is none.
__attribute__((format_arg(2))) const char *tr(Language language, const char *english);

// Prints a translated line of progress or warning on stderr.
__attribute__((format(printf, 2, 3))) void say(Language language, const char *format, ...);

// The language that LC_ALL, LC_MESSAGES or LANG names.
Language language_of_locale(void);

// tools/catalogue.py generates this table from the .po files, sorted by `english`.
typedef struct {
    const char *english, *translated;
} Translation;

extern const Translation russian_catalogue[];
extern const size_t russian_catalogue_count;
