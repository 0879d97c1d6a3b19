#include "bench/user/scan/uses.h"

#define ASSIGNMENTS "= += -= *= /= %= |= &= ^= ++ --"

enum { MAX_CALL_DEPTH = 3, MAX_USES_FOLLOWED = 4 };

static const Token *name_of_parameter(const Item *function, size_t index) {
    Spans parameters = parameters_split(function->parameters);
    const Token *name = index < parameters.count ? parameter_name(parameters.items[index]) : NULL;
    free(parameters.items);
    return name;
}

static bool is_parameter(const Item *function, const Token *name) {
    Spans parameters = parameters_split(function->parameters);
    bool found = false;
    FOR_EACH (parameter, &parameters)
        found |= parameter_name(*parameter) && token_equal(parameter_name(*parameter), name);
    free(parameters.items);
    return found;
}

static bool is_use(const Token *token, const Token *name) {
    return token_equal(token, name) && !token_is(token - 1, ". ->");
}

bool function_writes(const Item *function, const Token *name) {
    for (const Token *token = function->body.begin; token < function->body.end; token++) {
        if (!is_use(token, name)) continue;
        const bool address = token_is(token - 1, "&") && token_is(token - 2, "( , =");
        const bool streamed = token_is(token - 1, ">>") && token_is(token + 1, "; >>");
        if (token_is(token + 1, ASSIGNMENTS) || token_is(token - 1, "++ --") || address || streamed)
            return !is_parameter(function, name);
    }
    return false;
}

// The file's function that `argument` is a whole argument of, or NULL. `index` gets its place among the arguments.
static const Item *find_callee(const Outline *outline, const Token *argument, const Token *first, size_t *index) {
    if (!token_is(argument - 1, "( ,") || !token_is(argument + 1, ", )")) return NULL;
    const Token *token = argument - 1;
    *index = 0;
    for (int depth = 0; token > first && (depth += token_is(token, ") ]") - token_is(token, "( [")) >= 0; token--)
        *index += depth == 0 && token_is(token, ",");
    if (tokens_read(token - 2, ">> > (")) // a launch
        while (token > first && !tokens_read(token, "<< <")) token--;
    if (token_is(token - 1, ">"))
        while (token > first && !token_is(token, "<")) token--;
    const IndexEntry *entries = NULL;
    for (size_t i = name_index_find(&outline->declarations, token - 1, &entries); i-- > 0;)
        if (outline->items.items[entries[i].position].name) return &outline->items.items[entries[i].position];
    return NULL;
}

// NOLINTNEXTLINE(misc-no-recursion): it follows calls up to MAX_CALL_DEPTH
static bool matters(const Outline *outline, const Item *function, size_t index, int depth) {
    const Token *name = name_of_parameter(function, index);
    if (!name) return false;
    int uses = 0;
    for (const Token *token = function->body.begin; token < function->body.end; token++) {
        if (!is_use(token, name)) continue;
        size_t place = 0;
        const Item *callee = find_callee(outline, token, function->body.begin, &place);
        if (!callee || depth == MAX_CALL_DEPTH || ++uses > MAX_USES_FOLLOWED ||
            matters(outline, callee, place, depth + 1))
            return true;
    }
    // A pragma may be all that uses it.
    for (const Token *token = function->body.begin; token < function->body.end; token++) {
        const Span extent = outline_extent(outline, token);
        for (const Token *between = extent.begin; between < extent.end; between++)
            if (between->kind == TOKEN_DIRECTIVE &&
                expression_mentions(token_string(between).text + 1, token_string(name).text))
                return true;
    }
    return false;
}

bool parameter_matters(const Outline *outline, const Item *function, size_t index) {
    return matters(outline, function, index, 0);
}

bool function_stores_to(const Item *function, const Token *array) {
    const Token *end = function->body.end;
    for (const Token *token = function->body.begin; token < end; token++) {
        if (!is_use(token, array) || !token_is(token + 1, "[")) continue;
        while (token + 1 < end && token_is(token + 1, "[")) token = token_closer(token + 1, end);
        if (token + 1 < end && token_is(token + 1, ASSIGNMENTS)) return true;
    }
    return false;
}
