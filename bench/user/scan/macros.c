#include "bench/user/scan/macros.h"

enum { MAX_DEPTH = 16, MAX_STEPS = 2000 };

void macros_add(Macros *macros, Tokens words, unsigned line) {
    const Span all = tokens_span(&words);
    if (all.begin[1].kind != TOKEN_NAME) {
        free(words.items);
        return;
    }
    Macro macro = {words, all.begin + 1, .body = {all.begin + 2, all.end}, .line = line};
    // Only a bracket that touches the name opens a list of parameters.
    const Token *open = macro.body.begin;
    macro.takes_arguments = token_is(open, "(") && open->text == macro.name->text + macro.name->length;
    if (macro.takes_arguments) {
        macro.parameters = token_inside(open, all.end);
        macro.body.begin = macro.parameters.end + (macro.parameters.end < all.end);
    }
    APPEND(&macros->index, (IndexEntry){macro.name, macros->directives.count});
    APPEND(&macros->directives, macro);
}

const Macro *macros_find(const Macros *macros, const Token *name) {
    const IndexEntry *entries = NULL;
    const size_t count = name_index_find(&macros->index, name, &entries);
    const Macro *last = count ? &macros->directives.items[entries[count - 1].position] : NULL;
    return last && token_is(last->name - 1, "define") ? last : NULL;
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

void macros_free(Macros *macros) {
    FOR_EACH (macro, &macros->directives) free(macro->words.items);
    free(macros->directives.items);
    free(macros->index.items);
}

const Define *defines_find(const Defines *defines, const Token *name) {
    FOR_EACH (define, defines)
        if (token_is(name, define->name.text)) return define;
    return NULL;
}
