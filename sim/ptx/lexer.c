#include "sim/ptx/lexer.h"

#include <ctype.h>
#include <string.h>

#include "core/list.h"

static bool sees(const Lexer *lexer, char first, char second) {
    return lexer->end - lexer->at >= 2 && lexer->at[0] == first && lexer->at[1] == second;
}

static void skip_space(Lexer *lexer) {
    while (lexer->at < lexer->end) {
        if (sees(lexer, '/', '/')) {
            while (lexer->at < lexer->end && *lexer->at != '\n') lexer->at++;
        } else if (sees(lexer, '/', '*')) {
            const char *close = memmem(lexer->at + 2, (size_t)(lexer->end - lexer->at - 2), "*/", 2);
            lexer->at = close ? close + 2 : lexer->end;
        } else if ((unsigned char)*lexer->at <= ' ') {
            lexer->line += *lexer->at++ == '\n';
        } else {
            return;
        }
    }
}

static bool is_name_byte(char byte) {
    return isalnum((unsigned char)byte) || byte == '_' || byte == '$' || byte == '%';
}

// `.reg.b32` is two directives, but `ld.shared::cta.b32` is one word.
static void skip_word(Lexer *lexer, bool takes_dots) {
    for (lexer->at++; lexer->at < lexer->end; lexer->at++) {
        if (takes_dots && sees(lexer, ':', ':'))
            lexer->at++;
        else if (!is_name_byte(*lexer->at) && !(takes_dots && *lexer->at == '.'))
            return;
    }
}

// A file's name has octal escapes for the bytes that are not ASCII.
static char *read_string(Lexer *lexer) {
    TextBuffer buffer;
    FILE *out = text_open(&buffer);
    for (lexer->at++; lexer->at < lexer->end && *lexer->at != '"'; lexer->at++) {
        unsigned byte = (unsigned char)*lexer->at;
        if (byte == '\\' && lexer->at + 1 < lexer->end) {
            byte = (unsigned char)*++lexer->at;
            if (isdigit((int)byte) && lexer->end - lexer->at > 2) {
                byte = (byte & 7) << 6 | (lexer->at[1] & 7u) << 3 | (lexer->at[2] & 7u);
                lexer->at += 2;
            }
        }
        fputc((int)byte, out);
    }
    lexer->at += lexer->at < lexer->end;
    return text_close(&buffer);
}

void lexer_advance(Lexer *lexer) {
    skip_space(lexer);
    const char *start = lexer->at;
    if (start == lexer->end) {
        lexer->kind = PTX_END;
    } else if (*start == '"') {
        lexer->kind = PTX_STRING;
        lexer->text = string_set_take(lexer->strings, read_string(lexer));
        return;
    } else if (*start == '.' || is_name_byte(*start)) {
        lexer->kind = *start == '.' ? PTX_DIRECTIVE : isdigit((unsigned char)*start) ? PTX_NUMBER : PTX_WORD;
        skip_word(lexer, *start != '.');
        start += *start == '.';
    } else {
        lexer->kind = PTX_SIGN;
        lexer->at++;
    }
    char *text = memcpy(allocate((size_t)(lexer->at - start) + 1, 1), start, (size_t)(lexer->at - start));
    lexer->text = string_set_take(lexer->strings, text);
}

bool lexer_take(Lexer *lexer, PtxTokenKind kind, const char *text) {
    if (lexer->kind != kind || strcmp(lexer->text, text) != 0) return false;
    lexer_advance(lexer);
    return true;
}

bool literal_parse(const char *text, bool negative, Literal *literal) {
    union {
        float value;
        uint32_t bits;
    } narrow;
    union {
        double value;
        uint64_t bits;
    } wide;
    const int prefix = *text == '0' ? tolower((unsigned char)text[1]) : 0;
    char *rest = NULL;
    if (prefix == 'f') {
        narrow.bits = (uint32_t)strtoull(text + 2, &rest, 16);
        wide.value = (double)narrow.value;
    } else if (prefix == 'd' || strchr(text, '.')) {
        if (prefix == 'd') wide.bits = strtoull(text + 2, &rest, 16);
        if (prefix != 'd') wide.value = strtod(text, &rest);
        narrow.value = (float)wide.value;
    } else {
        const uint64_t value = prefix == 'b' ? strtoull(text + 2, &rest, 2) : strtoull(text, &rest, 0);
        wide.bits = negative ? -value : value;
        *literal = literal_of(wide.bits);
        return rest[*rest == 'U'] == '\0';
    }
    *literal = (Literal){narrow.bits ^ (uint32_t)negative << 31, wide.bits ^ (uint64_t)negative << 63};
    return *rest == '\0';
}
