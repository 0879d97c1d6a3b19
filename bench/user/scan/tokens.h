// The lexer for C and C++. It accepts any bytes: errors are the compiler's to report.
#pragma once

#include "core/list.h"
#include "core/string_set.h"
#include "core/string_value.h"

typedef enum {
    TOKEN_EDGE, // stands before the first token and after the last, so that looking one further is always safe
    TOKEN_NAME,
    TOKEN_NUMBER,
    TOKEN_STRING,
    TOKEN_SIGN,
    TOKEN_DIRECTIVE, // a whole line that starts with #
} TokenKind;

// It points into the text that it was cut from.
typedef struct {
    TokenKind kind;
    const char *text;
    size_t length;
    unsigned file, index, line; // its source file, its place among that file's tokens, and its line there
} Token;

typedef LIST(Token) Tokens;

// The tokens from `begin` up to, but without, `end`.
typedef struct {
    const Token *begin, *end;
} Span;

typedef LIST(Span) Spans;

// Free `items` afterwards.
Tokens tokenize(const char *text, size_t length);

// What follows a directive's #.
Tokens tokens_of_directive(const Token *directive);

// For a list that is made by hand: call this before its first token and after its last.
void tokens_add_edge(Tokens *tokens);

// All but the edges.
Span tokens_span(const Tokens *tokens);

static inline size_t span_length(Span span) { return (size_t)(span.end - span.begin); }

// Whether the token is one of `words`, which have spaces between them.
bool token_is(const Token *token, const char *words);

// Whether the tokens from here on are `words`, in that order.
bool tokens_read(const Token *token, const char *words);

bool token_starts_with(const Token *token, const char *prefix);
bool token_equal(const Token *a, const Token *b);
bool span_equal(Span a, Span b);

String token_string(const Token *token);

// The caller frees these.
char *token_text(const Token *token);
char *span_text(Span span);

bool token_in_set(const Token *token, const StringSet *set);

// The first token that is one of `words`, or NULL.
const Token *span_find(Span span, const char *words);

// The same outside brackets, or else the span's end.
const Token *span_find_outer(Span span, const char *words);

// The bracket that closes the one at `open`, or else `end`.
const Token *token_closer(const Token *open, const Token *end);

// What stands between the bracket at `open` and its closer.
Span token_inside(const Token *open, const Token *end);

// The parts between commas that are outside brackets. Free `items` afterwards.
Spans span_split(Span span);
