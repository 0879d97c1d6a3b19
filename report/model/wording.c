#include "report/model/wording.h"

#include <math.h>
#include <string.h>

#include "core/encoding.h"

static ShortText with_decimals(Language language, double value, int decimals, const char *suffix) {
    ShortText result = {""};
    if (!isfinite(value)) return result;
    if (value != 0 && (value < 1e-4 || value >= 1e12))
        snprintf(result.text, sizeof result.text, "%.1e%s", value, suffix);
    else
        snprintf(result.text, sizeof result.text, "%.*f%s", decimals, value, suffix);
    char *point = strchr(result.text, '.');
    if (point && language == LANGUAGE_RU) *point = ',';
    return result;
}

static int decimals_for(double value, int digits) {
    if (!isfinite(value) || value <= 0) return 0;
    const double rounded_up = value * (1 + 0.5 * pow(10, -digits)); // 9.996 is shown as 10.0
    return (int)fmax(0, digits - 1 - floor(log10(rounded_up)));
}

ShortText number_text(Language language, double value) {
    return with_decimals(language, value, decimals_for(value, 3), "");
}

ShortText times_text(Language language, double ratio) {
    return with_decimals(language, ratio, decimals_for(ratio, ratio < 1 ? 2 : 3), "×");
}

ShortText percent_text(Language language, double share) {
    return with_decimals(language, 100 * share, decimals_for(100 * share, share < 0.01 ? 1 : 2), "%");
}

const char *rate_unit(Language language, Type type) {
    return type_precision(type) ? tr(language, "GFLOP/s") : tr(language, "GOP/s");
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
