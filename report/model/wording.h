// Numbers and names as a reader sees them.
#pragma once

#include "core/list.h"
#include "core/shape.h"
#include "core/words.h"

// Three significant digits, with the language's decimal mark. Each of these gives "" for NAN.
ShortText number_text(Language language, double value);
ShortText times_text(Language language, double ratio);   // 12.3×
ShortText percent_text(Language language, double share); // 0.123 gives 12%

static inline const char *device_name(Device device) { return device == DEVICE_GPU ? "GPU" : "CPU"; }
static inline const char *language_code(Language language) { return language == LANGUAGE_RU ? "ru" : "en"; }

// Integers have no FLOPs.
const char *rate_unit(Language language, Type type);

// What the ceiling of a unit is called.
const char *unit_name(Language language, Unit unit, Type type);

// The number of characters before the first line ending.
size_t text_width(const char *text);

static inline size_t wider(size_t width, const char *text) {
    return text_width(text) > width ? text_width(text) : width;
}

// At most `width` characters, with an ellipsis in place of the middle: names tend to differ at their ends.
String shortened(const char *text, size_t width);

// Adds a line from a format that it translates. Mark the format with TR.
__attribute__((format(printf, 3, 4))) void lines_add(Lines *lines, Language language, const char *format, ...);
