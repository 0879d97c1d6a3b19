#include "core/shape.h"

#include <ctype.h>
#include <limits.h>
#include <string.h>

#include "core/list.h"
#include "core/prefix.h"

// Results files hold dimensions as doubles and pass through spreadsheets, which keep 15 digits.
static const uint64_t EXTENT_LIMIT = 999999999999999;

ShortText short_text(const char *format, ...) {
    ShortText result;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(result.text, sizeof result.text, format, arguments);
    va_end(arguments);
    return result;
}

// Returns what follows the digits, or NULL if there are none or they pass the limit.
static const char *read_digits(const char *text, uint64_t limit, uint64_t *value) {
    if (!isdigit((unsigned char)*text)) return NULL;
    for (*value = 0; isdigit((unsigned char)*text); text++) {
        const uint64_t digit = (uint64_t)(*text - '0');
        if (digit > limit || *value > (limit - digit) / 10) return NULL;
        *value = *value * 10 + digit;
    }
    return text;
}

// Returns what follows a times sign, or NULL. A Russian keyboard's "х" and a pasted "×" look just like the Latin x.
static const char *read_times(const char *text) {
    static const char *const signs[] = {"x", "X", "х", "Х", "×"};
    for (size_t i = 0; i < COUNT(signs); i++)
        if (starts_with(text, signs[i])) return after_prefix(text, signs[i]);
    return NULL;
}

bool parse_whole(const char *text, uint64_t limit, uint64_t *value) {
    const char *rest = read_digits(text, limit, value);
    return rest && *rest == '\0';
}

bool size_parse(const char *text, Size *size) {
    *size = (Size){0};
    while (text && size->count < (int)COUNT(size->extents)) {
        uint64_t extent = 0;
        text = read_digits(text, EXTENT_LIMIT, &extent);
        if (!text || extent == 0) return false;
        size->extents[size->count++] = extent;
        if (*text == '\0') return true;
        text = read_times(text);
    }
    return false;
}

bool block_parse(const char *text, Block *block) {
    Size size;
    if (!size_parse(text, &size) || size.count > 2 || size.extents[0] > INT_MAX || size.extents[1] > INT_MAX)
        return false;
    *block = (Block){(unsigned)size.extents[0], size.count == 2 ? (unsigned)size.extents[1] : 1};
    return true;
}

ShortText size_text(Size size) {
    ShortText result = {""};
    for (int i = 0; i < size.count; i++)
        append_text(result.text, sizeof result.text, "%s%zu", i ? "x" : "", size.extents[i]);
    return result;
}

ShortText shape_text(Shape shape) {
    const size_t extents[] = {shape.m, shape.n, shape.k};
    Size size = {0};
    bool square = true;
    for (size_t i = 0; i < COUNT(extents); i++) {
        if (extents[i] == 0) continue;
        size.extents[size.count++] = extents[i];
        square = square && extents[i] == size.extents[0];
    }
    if (square && size.count > 1) size.count = 1;
    return size_text(size);
}

ShortText block_text(Block block) { return size_text((Size){{block.x, block.y}, block.x ? 2 : 0}); }
