// Numbers and names as a reader sees them.
#pragma once

#include "core/list.h"
#include "core/shape.h"
#include "core/words.h"
#include "report/model/rate.h"

// These have the language's decimal mark and group their thousands. Each gives "" for NAN.
ShortText number_text(Language language, double value);             // to three significant digits
ShortText digits_text(Language language, double value, int digits); // to so many
ShortText times_text(Language language, double ratio);              // 12.3×
ShortText percent_text(Language language, double share);            // 0.123 gives 12%
ShortText time_with_unit(Language language, double ms);             // 52.4 µs, 2.79 ms or 10.1 s
ShortText threads_text(Language language, double threads);          // 1 thread, 16 threads

// A ratio for a sentence: "12.3 times", or «в 12,3 раза» with the noun in the form that the number takes.
ShortText ratio_in_words(Language language, double ratio, int digits);

static inline const char *device_name(Device device) { return device == DEVICE_GPU ? "GPU" : "CPU"; }
static inline const char *language_code(Language language) { return language == LANGUAGE_RU ? "ru" : "en"; }

// A rate is in billions a second.
const char *rate_unit(Language language, RateKind kind);

// The unit that is a thousand times larger, or NULL where there is none in common use.
const char *rate_large_unit(Language language, RateKind kind);

// 815 GFLOP/s, or 55.0 TFLOP/s.
ShortText rate_text(Language language, RateKind kind, double rate);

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

// In a document's text, this stands on both sides of code. No cell of a results file holds a control character.
#define CODE_MARK "\x1f"

// Our own text, translated, with what it has in `backquotes` marked as code. The caller frees it.
char *prose_text(Language language, const char *english);

// As lines_add, with such a text for the format. Backquotes in the arguments stay as they are.
__attribute__((format(printf, 3, 4))) void sentence_add(Lines *lines, Language language, const char *format, ...);

// "a", "a and b", or "a, b and c". Frees the items.
String listed(Lines items, Language language);

// The same for clauses, which take a comma before the "and".
String listed_clauses(Lines items, Language language);

// With a space between each two. Frees the sentences, and the caller frees the text.
char *sentences_joined(Lines sentences);
