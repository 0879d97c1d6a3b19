#include "bench/user/scan/macros.h"

#include <stdlib.h>

enum { MAX_DEPTH = 16, MAX_STEPS = 2000 };

void macros_add(Macros *macros, Tokens words) {
    const Span all = tokens_span(&words);
    if (all.begin[1].kind != TOKEN_NAME) {
        free(words.items);
        return;
    }
    Macro macro = {words, all.begin + 1, .body = {all.begin + 2, all.end}};
    // Only a bracket that touches the name opens a list of parameters.
    const Token *open = macro.body.begin;
    macro.takes_arguments = token_is(open, "(") && open->text == macro.name->text + macro.name->length;
    if (macro.takes_arguments) {
        macro.parameters = token_inside(open, all.end);
        macro.body.begin = macro.parameters.end + (macro.parameters.end < all.end);
    }
    APPEND(macros, macro);
}

void macros_remove(Macros *macros, const Token *name) {
    for (size_t i = 0; i < macros->count; i++)
        if (token_equal(macros->items[i].name, name)) macros->items[i].name = macros->items[i].words.items;
}

const Macro *macros_find(const Macros *macros, const Token *name) {
    for (size_t i = macros->count; name->kind == TOKEN_NAME && i-- > 0;)
        if (token_equal(macros->items[i].name, name)) return &macros->items[i];
    return NULL;
}

// The macro's body with the arguments in place of its parameters.
static Tokens substitute(const Macro *macro, Span call) {
    Spans names = span_split(macro->parameters), arguments = span_split(call);
    Tokens body = {0};
    tokens_add_edge(&body);
    for (const Token *token = macro->body.begin; token < macro->body.end && body.count < MAX_STEPS; token++) {
        Span replacement = {token, token + 1};
        for (size_t i = 0; i < names.count && i < arguments.count; i++)
            if (token_equal(names.items[i].begin, token)) replacement = arguments.items[i];
        for (; replacement.begin < replacement.end; replacement.begin++) APPEND(&body, *replacement.begin);
    }
    tokens_add_edge(&body);
    free(names.items);
    free(arguments.items);
    return body;
}

typedef struct {
    const Macros *macros;
    const StringSet *kept;
    Tokens out;
    size_t steps;
} Expansion;

static bool expand(Expansion *expansion, Span span, int depth) { // NOLINT(misc-no-recursion)
    for (const Token *token = span.begin; token < span.end; token++) {
        if (depth > MAX_DEPTH || ++expansion->steps > MAX_STEPS) return false;
        const Macro *macro = token_in_set(token, expansion->kept) ? NULL : macros_find(expansion->macros, token);
        if (!macro || (macro->takes_arguments && !(token + 1 < span.end && token_is(token + 1, "(")))) {
            APPEND(&expansion->out, *token);
            continue;
        }
        const Span call = macro->takes_arguments ? token_inside(token + 1, span.end) : (Span){token, token};
        Tokens body = substitute(macro, call);
        const bool ok = call.end < span.end && expand(expansion, tokens_span(&body), depth + 1);
        free(body.items);
        if (!ok) return false;
        token = call.end;
    }
    return true;
}

Tokens macros_expand(const Macros *macros, Span span, const StringSet *kept) {
    Expansion expansion = {macros, kept};
    tokens_add_edge(&expansion.out);
    if (!expand(&expansion, span, 0)) expansion.out.count = 1;
    tokens_add_edge(&expansion.out);
    return expansion.out;
}

static Token truth(bool value) { return (Token){TOKEN_NUMBER, value ? "1" : "0", 1}; }

bool macros_hold(const Macros *macros, Span condition) {
    Tokens status = {0};
    tokens_add_edge(&status);
    for (const Token *token = condition.begin; token < condition.end; token++) {
        const bool bare = token_is(token, "defined") && token[1].kind == TOKEN_NAME;
        const bool bracketed = tokens_read(token, "defined (") && token[2].kind == TOKEN_NAME;
        APPEND(&status, bare || bracketed ? truth(macros_find(macros, token + 1 + bracketed)) : *token);
        token += bracketed ? 3 : bare;
    }
    tokens_add_edge(&status);

    Tokens expanded = macros_expand(macros, tokens_span(&status), &(StringSet){0});
    for (Token *token = expanded.items; token < expanded.items + expanded.count; token++)
        if (token->kind == TOKEN_NAME) *token = truth(token_is(token, "true"));
    char *text = span_text(tokens_span(&expanded));
    double value = 0;
    const bool holds = expression_value(text, NULL, &value) && value != 0;
    free(text);
    free(expanded.items);
    free(status.items);
    return holds;
}

void macros_free(Macros *macros) {
    for (size_t i = 0; i < macros->count; i++) free(macros->items[i].words.items);
    free(macros->items);
}

const Define *defines_find(const Defines *defines, const Token *name) {
    for (size_t i = 0; i < defines->count; i++)
        if (token_is(name, defines->items[i].name.text)) return &defines->items[i];
    return NULL;
}
