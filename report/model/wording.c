#include "report/model/wording.h"

#include <math.h>
#include <string.h>

#include "core/encoding.h"

#define NO_BREAK_SPACE "\u00a0"

// Four digits need no grouping.
static ShortText grouped(Language language, const char *digits) {
    ShortText result = {""};
    const size_t length = strlen(digits);
    for (size_t i = 0; i < length; i++) {
        const bool starts_group = i && length > 4 && (length - i) % 3 == 0;
        const char *separator = language == LANGUAGE_RU ? NO_BREAK_SPACE : ",";
        append_text(result.text, sizeof result.text, "%s%c", starts_group ? separator : "", digits[i]);
    }
    return result;
}

ShortText digits_text(Language language, double value, int digits) {
    if (!isfinite(value)) return (ShortText){""};
    if (value == 0) return (ShortText){"0"};
    const double rounded = strtod(short_text("%.*e", digits - 1, value).text, NULL);
    const bool extreme = value < 1e-4 || value >= 1e12;
    const int decimals = extreme ? 1 : (int)fmax(0, digits - 1 - floor(log10(rounded)));
    ShortText result = extreme ? short_text("%.1e", value) : short_text("%.*f", decimals, rounded);
    char *point = strchr(result.text, '.');
    if (point && language == LANGUAGE_RU) *point = ',';
    return point ? result : grouped(language, result.text);
}

static ShortText with_suffix(ShortText number, const char *space, const char *suffix) {
    return *number.text ? short_text("%s%s%s", number.text, space, suffix) : number;
}

ShortText number_text(Language language, double value) { return digits_text(language, value, 3); }

ShortText times_text(Language language, double ratio) {
    return with_suffix(digits_text(language, ratio, ratio < 1 ? 2 : 3), "", "×");
}

ShortText percent_text(Language language, double share) {
    return with_suffix(digits_text(language, 100 * share, share < 0.01 ? 1 : share < 1 ? 2 : 3), "", "%");
}

ShortText time_with_unit(Language language, double ms) {
    if (ms < 1) return with_suffix(number_text(language, ms * 1e3), NO_BREAK_SPACE, tr(language, "µs"));
    if (ms < 1000) return with_suffix(number_text(language, ms), NO_BREAK_SPACE, tr(language, "ms"));
    return with_suffix(number_text(language, ms / 1e3), NO_BREAK_SPACE, tr(language, "s"));
}

// The form that a Russian noun takes after a number: as after 1, after 2 to 4 or a fraction, or after the rest.
static const char *russian_form(const char *number, const char *one, const char *few, const char *many) {
    const size_t length = strlen(number);
    if (strchr(number, ',')) return few;
    if (length > 1 && number[length - 2] == '1') return many;
    return number[length - 1] == '1' ? one : strchr("234", number[length - 1]) ? few : many;
}

ShortText threads_text(Language language, double threads) {
    const ShortText number = short_text("%.0f", threads);
    if (language == LANGUAGE_RU)
        return with_suffix(number, " ", russian_form(number.text, "поток", "потока", "потоков"));
    return with_suffix(number, " ", threads == 1 ? "thread" : "threads");
}

ShortText ratio_in_words(Language language, double ratio, int digits) {
    const ShortText number = digits_text(language, ratio, digits);
    if (language != LANGUAGE_RU || !*number.text) return with_suffix(number, " ", "times");
    return short_text("в %s %s", number.text, russian_form(number.text, "раз", "раза", "раз"));
}

static const struct {
    const char *usual, *large;
} rate_units[] = {
    [RATE_FLOPS] = {TR("GFLOP/s"), TR("TFLOP/s")},
    [RATE_INTEGER_OPS] = {TR("GOP/s"), TR("TOP/s")},
    [RATE_BYTES] = {TR("GB/s")},
};

const char *rate_unit(Language language, RateKind kind) { return tr(language, rate_units[kind].usual); }

const char *rate_large_unit(Language language, RateKind kind) {
    return rate_units[kind].large ? tr(language, rate_units[kind].large) : NULL;
}

ShortText rate_text(Language language, RateKind kind, double rate) {
    const char *large = rate >= 1000 ? rate_large_unit(language, kind) : NULL;
    return with_suffix(number_text(language, large ? rate / 1e3 : rate), NO_BREAK_SPACE,
                       large ? large : rate_unit(language, kind));
}

const char *unit_name(Language language, Unit unit, Type type) {
    if (unit == UNIT_SPLIT) return tr(language, "tensor cores (split)");
    if (unit != UNIT_TENSOR) return tr(language, "arithmetic");
    return type == TYPE_F32 ? tr(language, "tensor cores (TF32)") : tr(language, "tensor cores");
}

size_t text_width(const char *text) {
    size_t width = 0;
    for (; *text && *text != '\n'; text++) width += !continues_character(*text);
    return width;
}

static const char *skip_characters(const char *text, size_t count) {
    for (; count; count--)
        for (text++; continues_character(*text);) text++;
    return text;
}

String shortened(const char *text, size_t width) {
    const size_t length = text_width(text), tail = (width - 1) / 2, head = width - 1 - tail;
    if (length <= width) return stringf("%s", text);
    return stringf("%.*s…%s", (int)(skip_characters(text, head) - text), text, skip_characters(text, length - tail));
}

void lines_add(Lines *lines, Language language, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    APPEND(lines, new_string_from(tr(language, format), arguments));
    va_end(arguments);
}

char *prose_text(Language language, const char *english) {
    char *marked = new_string("%s", tr(language, english));
    for (char *at = marked; (at = strchr(at, '`'));) *at = *CODE_MARK;
    return marked;
}

void sentence_add(Lines *lines, Language language, const char *format, ...) {
    char *marked = prose_text(language, format);
    va_list arguments;
    va_start(arguments, format);
    APPEND(lines, new_string_from(marked, arguments));
    va_end(arguments);
    free(marked);
}

static String joined(Lines items, const char *last_separator) {
    String list = {""};
    for (size_t i = 0; i < items.count; i++)
        string_join(&list, i + 1 < items.count ? ", " : last_separator, items.items[i]);
    lines_free(&items);
    return list;
}

String listed(Lines items, Language language) { return joined(items, tr(language, " and ")); }

String listed_clauses(Lines items, Language language) { return joined(items, tr(language, ", and ")); }

char *sentences_joined(Lines sentences) {
    TextBuffer buffer;
    FILE *text = text_open(&buffer);
    for (size_t i = 0; i < sentences.count; i++) fprintf(text, "%s%s", i ? " " : "", sentences.items[i]);
    lines_free(&sentences);
    return text_close(&buffer);
}
