#include "core/number_read.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { NUMBER_LENGTH = 64 };

static size_t digits(const char *text) {
    size_t count = 0;
    while (isdigit((unsigned char)text[count])) count++;
    return count;
}

static Set mark_set(char mark) { return mark == '.' ? SET(MARK_POINT) : mark == ',' ? SET(MARK_COMMA) : 0; }

// The mark in a text such as 1,234, which could be a decimal mark or could part thousands; or 0.
static char doubtful_mark(const char *text) {
    const size_t lead = digits(text);
    if (lead < 1 || lead > 3 || *text == '0' || !mark_set(text[lead])) return 0;
    return (char)(digits(text + lead + 1) == 3 && text[lead + 4] == '\0' ? text[lead] : 0);
}

// The last point or comma, unless it is repeated; or 0.
static char decimal_mark(const char *text) {
    char last = 0;
    for (const char *at = text; *at; at++)
        if (mark_set(*at)) last = *at;
    return (char)(last && strchr(text, last) == strrchr(text, last) ? last : 0);
}

// Holding the groups to three digits, and refusing a leading zero, is what keeps out dates: 1.05.2026, 01.05.
static bool parse(const char *text, char decimal, double *value) {
    const size_t lead = digits(text);
    if (strlen(text) >= NUMBER_LENGTH || (lead > 1 && *text == '0')) return false;
    char plain[NUMBER_LENGTH] = "", *out = mempcpy(plain, text, lead), *end = NULL;
    const char *at = text + lead, group = *at;
    if (lead >= 1 && lead <= 3 && *text != '0' && group && group != decimal && strchr(" ',.", group))
        for (; *at == group && digits(at + 1) == 3; at += 4) out = mempcpy(out, at + 1, 3);
    if (decimal && *at == decimal) {
        *out++ = '.';
        out = mempcpy(out, at + 1, digits(at + 1));
        at += 1 + digits(at + 1);
    }
    if (*at && *at != 'e' && *at != 'E') return false;
    memcpy(out, at, strlen(at) + 1);
    *value = strtod(plain, &end);
    return end != plain && *end == '\0' && isfinite(*value);
}

Set number_marks(const char *text) {
    double value = 0;
    const char mark = decimal_mark(text);
    return mark && !doubtful_mark(text) && parse(text, mark, &value) ? mark_set(mark) : 0;
}

NumberResult number_read(const char *text, Set marks, bool integer, double *value) {
    char decimal = decimal_mark(text);
    // With no proof either way, the file is taken to be as gemmlab wrote it.
    if (doubtful_mark(text) && !(mark_set(decimal) & (marks ? marks : SET(MARK_POINT)))) {
        if (!integer) return NUMBER_AMBIGUOUS;
        decimal = 0;
    }
    return parse(text, decimal, value) && (!integer || *value == floor(*value)) ? NUMBER_OK : NUMBER_INVALID;
}
