#include "bench/user/scan/tokens.h"

#include <ctype.h>
#include <string.h>

typedef struct {
    const char *at, *end;
} Cursor;

static bool sees(const Cursor *cursor, const char *text) {
    return (size_t)(cursor->end - cursor->at) >= strlen(text) && memcmp(cursor->at, text, strlen(text)) == 0;
}

static void skip_past(Cursor *cursor, const char *text, size_t length) {
    const char *found = memmem(cursor->at, (size_t)(cursor->end - cursor->at), text, length);
    cursor->at = found ? found + length : cursor->end;
}

// Passes one comment or joined line, if one starts here.
static bool skip_comment(Cursor *cursor) {
    if (sees(cursor, "\\\n")) {
        cursor->at += 2;
    } else if (sees(cursor, "/*")) {
        cursor->at += 2;
        skip_past(cursor, "*/", 2);
    } else if (sees(cursor, "//")) {
        while (cursor->at < cursor->end && *cursor->at != '\n') cursor->at += sees(cursor, "\\\n") ? 2 : 1;
    } else {
        return false;
    }
    return true;
}

// A quote that is never closed ends with its line, so that it cannot swallow the file.
static void skip_quoted(Cursor *cursor) {
    const char quote = *cursor->at++;
    while (cursor->at < cursor->end && *cursor->at != '\n') {
        const char byte = *cursor->at++;
        if (byte == quote) return;
        if (byte == '\\' && cursor->at < cursor->end) cursor->at++;
    }
}

// R"tag( anything )tag"
static void skip_raw_string(Cursor *cursor) {
    const char *tag = cursor->at += 2;
    skip_past(cursor, "(", 1);
    char *closing = new_string(")%.*s\"", cursor->at > tag ? (int)(cursor->at - tag - 1) : 0, tag);
    skip_past(cursor, closing, strlen(closing));
    free(closing);
}

static void skip_directive(Cursor *cursor) {
    while (cursor->at < cursor->end && *cursor->at != '\n') {
        if (*cursor->at == '"')
            skip_quoted(cursor);
        else if (!skip_comment(cursor))
            cursor->at++;
    }
}

static bool is_word_byte(char byte) { return isalnum((unsigned char)byte) || byte == '_' || (byte & 0x80); }

static void skip_number(Cursor *cursor) {
    for (cursor->at++; cursor->at < cursor->end; cursor->at++) {
        const char byte = *cursor->at;
        const bool exponent_sign = (byte == '+' || byte == '-') && tolower((unsigned char)cursor->at[-1]) == 'e';
        if (!is_word_byte(byte) && byte != '.' && byte != '\'' && !exponent_sign) return;
    }
}

// `<<<` is cut into `<<` and `<`, which is also how Visual Studio spaces it.
static void skip_sign(Cursor *cursor) {
    static const char *const pairs[] = {"<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "++", "--", "+=",
                                        "-=", "*=", "/=", "%=", "|=", "&=", "^=", "->", "::", "##"};
    bool pair = false;
    for (size_t i = 0; i < COUNT(pairs) && !pair; i++) pair = sees(cursor, pairs[i]);
    cursor->at += pair ? 2 : 1;
}

static TokenKind skip_token(Cursor *cursor, bool starts_line) {
    const char byte = *cursor->at;
    if (byte == '#' && starts_line) return skip_directive(cursor), TOKEN_DIRECTIVE;
    if (byte == '"' || byte == '\'') return skip_quoted(cursor), TOKEN_STRING;
    if (sees(cursor, "R\"")) return skip_raw_string(cursor), TOKEN_STRING;
    const char *digit = cursor->at + (byte == '.');
    if (digit < cursor->end && isdigit((unsigned char)*digit)) return skip_number(cursor), TOKEN_NUMBER;
    if (!is_word_byte(byte)) return skip_sign(cursor), TOKEN_SIGN;
    while (cursor->at < cursor->end && is_word_byte(*cursor->at)) cursor->at++;
    return TOKEN_NAME;
}

static Tokens cut(Cursor cursor, bool starts_line) {
    Tokens tokens = {0};
    tokens_add_edge(&tokens);
    const char *counted = cursor.at;
    unsigned line = 1;
    while (cursor.at < cursor.end) {
        if (skip_comment(&cursor)) continue;
        const char *start = cursor.at;
        if (isspace((unsigned char)*start)) {
            starts_line = starts_line || *start == '\n';
            cursor.at++;
            continue;
        }
        const TokenKind kind = skip_token(&cursor, starts_line);
        for (; counted < start; counted++) line += *counted == '\n';
        const Token token = {kind, start, (size_t)(cursor.at - start), .index = (unsigned)tokens.count, .line = line};
        APPEND(&tokens, token);
        starts_line = false;
    }
    tokens_add_edge(&tokens);
    return tokens;
}

Tokens tokenize(const char *text, size_t length) { return cut((Cursor){text, text + length}, true); }

Tokens tokens_of_directive(const Token *directive) {
    return cut((Cursor){directive->text + 1, directive->text + directive->length}, false);
}

void tokens_add_edge(Tokens *tokens) { APPEND(tokens, (Token){TOKEN_EDGE, "", 0}); }

Span tokens_span(const Tokens *tokens) { return (Span){tokens->items + 1, tokens->items + tokens->count - 1}; }

// Whether the token is the first of `words`, which it moves on to the next.
static bool take_word(const Token *token, const char **words) {
    size_t length = 0;
    while ((*words)[length] && (*words)[length] != ' ') length++;
    const bool equal = token->length == length && *token->text == **words && memcmp(token->text, *words, length) == 0;
    *words += length + ((*words)[length] == ' ');
    return equal;
}

bool token_is(const Token *token, const char *words) {
    while (*words)
        if (take_word(token, &words)) return true;
    return false;
}

bool tokens_read(const Token *token, const char *words) {
    while (*words)
        if (!take_word(token++, &words)) return false;
    return true;
}

bool token_starts_with(const Token *token, const char *prefix) {
    return token->length >= strlen(prefix) && memcmp(token->text, prefix, strlen(prefix)) == 0;
}

bool token_equal(const Token *a, const Token *b) {
    return a->length == b->length && memcmp(a->text, b->text, a->length) == 0;
}

bool span_equal(Span a, Span b) {
    while (a.begin < a.end && b.begin < b.end && token_equal(a.begin, b.begin)) a.begin++, b.begin++;
    return a.begin == a.end && b.begin == b.end;
}

String token_string(const Token *token) { return stringf("%.*s", (int)token->length, token->text); }

char *token_text(const Token *token) { return new_string("%.*s", (int)token->length, token->text); }

char *span_text(Span span) {
    TextBuffer buffer;
    FILE *stream = text_open(&buffer);
    for (const Token *token = span.begin; token < span.end; token++) {
        if (token > span.begin && token->kind != TOKEN_SIGN && token[-1].kind != TOKEN_SIGN) fputc(' ', stream);
        fwrite(token->text, 1, token->length, stream);
    }
    return text_close(&buffer);
}

bool token_in_set(const Token *token, const StringSet *set) {
    char *text = token_text(token);
    const bool found = string_set_has(set, text);
    free(text);
    return found;
}

const Token *span_find(Span span, const char *words) {
    for (const Token *token = span.begin; token < span.end; token++)
        if (token_is(token, words)) return token;
    return NULL;
}

const Token *span_find_outer(Span span, const char *words) {
    for (const Token *token = span.begin; token < span.end; token++) {
        if (token_is(token, words)) return token;
        if (token_is(token, "( [ {") && (token = token_closer(token, span.end)) == span.end) break;
    }
    return span.end;
}

const Token *token_closer(const Token *open, const Token *end) {
    const char *closing = token_is(open, "(") ? ")" : token_is(open, "[") ? "]" : token_is(open, "{") ? "}" : ">";
    size_t depth = 0;
    for (const Token *token = open; token < end; token++) {
        depth += token_equal(token, open);
        const size_t closed = token_is(token, closing) ? 1 : *closing == '>' && token_is(token, ">>") ? 2 : 0;
        if (closed >= depth) return token;
        depth -= closed;
    }
    return end;
}

Span token_inside(const Token *open, const Token *end) { return (Span){open + 1, token_closer(open, end)}; }

Spans span_split(Span span) {
    Spans parts = {0};
    while (span.begin < span.end) {
        const Token *comma = span_find_outer(span, ",");
        APPEND(&parts, (Span){span.begin, comma});
        span.begin = comma + (comma < span.end);
    }
    return parts;
}
