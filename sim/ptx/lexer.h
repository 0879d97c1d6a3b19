// Cuts PTX into tokens, one at a time. It accepts any bytes.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "core/string_set.h"

typedef enum {
    PTX_END,
    PTX_DIRECTIVE, // .reg, whose text has no dot
    PTX_WORD,      // a name, or an opcode with all its dots: %r1, %tid.x, ld.global.f32
    PTX_NUMBER,
    PTX_STRING, // its text has no quotes or escapes
    PTX_SIGN,
} PtxTokenKind;

// A literal as an instruction of each width would read it. They differ for a real number.
typedef struct {
    uint32_t narrow;
    uint64_t wide;
} Literal;

static inline Literal literal_of(uint64_t integer) { return (Literal){(uint32_t)integer, integer}; }

typedef struct {
    const char *at, *end;
    StringSet *strings; // keeps the tokens' texts
    unsigned line;

    // The current token.
    PtxTokenKind kind;
    const char *text;
} Lexer;

void lexer_advance(Lexer *lexer);

// Passes the current token if it has this kind and text.
bool lexer_take(Lexer *lexer, PtxTokenKind kind, const char *text);

// Reads 12, 0x1fU, 0f3F800000, 0d3FF0000000000000 or 1.5.
bool literal_parse(const char *text, bool negative, Literal *literal);
