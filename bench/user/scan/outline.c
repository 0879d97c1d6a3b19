#include "bench/user/scan/outline.h"

#include <string.h>

#define NOT_FUNCTIONS                                                                                                  \
    "__launch_bounds__ __cluster_dims__ __maxnreg__ __attribute__ __declspec __align__ alignas decltype noexcept "     \
    "throw"

typedef struct {
    size_t position; // of the next token in the outline's code
    bool openmp, openacc;
} Pragma;

typedef LIST(Pragma) Pragmas;

// A --define takes the place of the file's own definition.
static void read_directive(Outline *outline, const Token *directive, Pragmas *pragmas) {
    Tokens words = tokens_of_directive(directive);
    const Token *keyword = tokens_span(&words).begin;
    if (token_is(keyword, "pragma"))
        APPEND(pragmas, (Pragma){outline->code.count, token_is(keyword + 1, "omp"), token_is(keyword + 1, "acc")});
    if (token_is(keyword, "define undef") && !defines_find(outline->defines, keyword + 1))
        macros_add(&outline->macros, words, directive->line);
    else
        free(words.items);
}

static void add_defines(Outline *outline) {
    FOR_EACH (define, outline->defines) {
        const char *text =
            string_set_take(&outline->strings, new_string("define %s %s", define->name.text, define->value.text));
        macros_add(&outline->macros, tokenize(text, strlen(text)), 0);
    }
}

// A kernel cannot stand inside a function. If one seems to, a brace is missing before it, and it starts afresh.
static const Token *next_kernel(const Token *begin, const Token *end) {
    const Token *kernel = span_find((Span){begin, end}, "__global__");
    if (!kernel) return NULL;
    while (kernel > begin && !token_is(kernel - 1, "; { }")) kernel--;
    return kernel;
}

Item item_read(Span rest) {
    Item item = {.whole = rest};
    const Token *token = rest.begin;
    if (tokens_read(token, "template <")) {
        item.template_parameters = token_inside(token + 1, rest.end);
        token = item.template_parameters.end;
    }
    bool initialises = false; // a constructor's members, after its colon
    for (bool assigned = false; token < rest.end && !token_is(token, "; }"); token++) {
        assigned = assigned || (token_is(token, "=") && !span_find((Span){rest.begin, token}, "operator"));
        item.is_global = item.is_global || token_is(token, "__global__");
        initialises = initialises || (item.name && tokens_read(token - 1, ") :"));
        if (!token_is(token, "( [ {")) continue;
        const Span inside = token_inside(token, rest.end);
        const Token *kernel = next_kernel(inside.begin, inside.end);
        const bool named = !assigned && !initialises && token > rest.begin && !token_is(token - 1, NOT_FUNCTIONS);
        if (token_is(token, "(") && named) {
            item.name = token - 1;
            item.parameters = inside;
        } else if (token_is(token, "{") && item.name && !assigned && !(initialises && token[-1].kind == TOKEN_NAME)) {
            item.body = (Span){inside.begin, kernel ? kernel : inside.end};
            item.whole.end = kernel ? kernel : inside.end + (inside.end < rest.end);
            return item;
        }
        if (kernel || inside.end == rest.end) return (Item){.whole = {rest.begin, kernel ? kernel : rest.end}};
        token = inside.end;
    }
    return (Item){.whole = {rest.begin, token + token_is(token, ";")}};
}

static void list_items(Outline *outline) {
    LIST(const char *) scopes = {0};
    APPEND(&scopes, "");
    for (Span rest = tokens_span(&outline->code); rest.begin < rest.end;) {
        const Token *token = rest.begin;
        const char *scope = scopes.items[scopes.count - 1];
        const bool named = token_is(token, "namespace") && token[1].kind == TOKEN_NAME && token_is(token + 2, "{");
        const bool linkage = token_is(token, "extern") && token[1].kind == TOKEN_STRING && token_is(token + 2, "{");
        if (named || linkage || tokens_read(token, "namespace {")) {
            const String inner = stringf("%s%s::", scope, token_string(token + 1).text);
            APPEND(&scopes, named ? string_set_add(&outline->strings, inner.text) : scope);
            rest.begin += named || linkage ? 3 : 2;
        } else if (token_is(token, "}")) {
            const bool stray = scopes.count == 1;
            if (stray) APPEND(&outline->items, (Item){{token, token + 1}, scope});
            scopes.count -= !stray;
            rest.begin++;
        } else {
            Item item = item_read(rest);
            item.namespaces = scope;
            APPEND(&outline->items, item);
            rest.begin = item.whole.end;
        }
    }
    free(scopes.items);
}

// A using-directive for a namespace that is neither the file's nor a well-known one may be a missing header's.
static bool is_implicit(const Outline *outline, const Item *item) {
    const Token *first = item->whole.begin;
    if (!token_is(first, "using")) return span_find(item->whole, "operator") && span_find(item->whole, "__device__");
    return token_is(first + 1, "namespace") &&
           (token_is(first + 2, "std nvcuda cooperative_groups thrust cub cuda") ||
            string_set_has(&outline->strings, stringf("%s%s::", item->namespaces, token_string(first + 2).text).text) ||
            string_set_has(&outline->strings, stringf("%s::", token_string(first + 2).text).text));
}

// The class that a function is defined as a member of, as in `Matrix::at`; or NULL.
static const Token *item_class(const Item *function) {
    const Token *first = span_find((Span){function->whole.begin, function->name}, "operator");
    if (!first) first = function->name - token_is(function->name - 1, "~");
    if (first - function->whole.begin < 2 || !token_is(first - 1, "::")) return NULL;
    const Token *name = first - 2;
    if (!token_is(name, ">")) return name;
    while (name > function->whole.begin + 1 && !token_is(name, "<")) name--;
    return name - 1;
}

static void index_items(Outline *outline, const Pragmas *pragmas) {
    size_t next = 0;
    for (size_t i = 0; i < outline->items.count; i++) {
        Item *item = &outline->items.items[i];
        Names names = item_names(item);
        for (size_t n = 0; n < names.count; n++) APPEND(&outline->declarations, (IndexEntry){names.items[n], i});
        free(names.items);
        if (is_implicit(outline, item)) APPEND(&outline->implicit, (IndexEntry){item->whole.begin, i});
        if (item->name && !item_class(item) && span_find((Span){item->whole.begin, item->name}, "operator"))
            APPEND(&outline->operators, (IndexEntry){item->name, i});
        for (; next < pragmas->count && outline->code.items + pragmas->items[next].position < item->whole.end; next++) {
            if (outline->code.items + pragmas->items[next].position <= item->whole.begin) continue;
            item->openmp |= pragmas->items[next].openmp;
            item->openacc |= pragmas->items[next].openacc;
        }
    }
    name_index_sort(&outline->declarations);
}

Outline outline_make(const Source *source, const Spans *active, const Defines *defines) {
    Outline outline = {source, defines};
    Pragmas pragmas = {0};
    add_defines(&outline);
    tokens_add_edge(&outline.code);
    FOR_EACH (span, active) {
        for (const Token *token = span->begin; token < span->end; token++) {
            if (token->kind == TOKEN_DIRECTIVE)
                read_directive(&outline, token, &pragmas);
            else
                APPEND(&outline.code, *token);
        }
    }
    tokens_add_edge(&outline.code);
    name_index_sort(&outline.macros.index);
    list_items(&outline);
    index_items(&outline, &pragmas);
    for (const Token *token = outline.code.items; token + 2 < outline.code.items + outline.code.count; token++)
        if (token_starts_with(token, "cudaMemcpyToSymbol") && token_is(token + 1, "("))
            APPEND(&outline.uploaded, (IndexEntry){token + 2});
    name_index_sort(&outline.uploaded);
    free(pragmas.items);
    return outline;
}

bool outline_declares(const Outline *outline, const Token *name) {
    return macros_find(&outline->macros, name) ||
           name_index_find(&outline->declarations, name, &(const IndexEntry *){NULL});
}

Spans parameters_split(Span list) {
    Spans parts = span_split(list);
    size_t kept = 0;
    int depth = 0;
    FOR_EACH (part, &parts) {
        if (depth > 0)
            parts.items[kept - 1].end = part->end;
        else
            parts.items[kept++] = *part, depth = 0;
        for (const Token *token = part->begin; token < part->end && !token_is(token, "="); token++)
            depth += token_is(token, "<") - token_is(token, ">") - 2 * token_is(token, ">>");
    }
    parts.count = kept;
    return parts;
}

const Token *parameter_name(Span parameter) {
    const Token *last = span_find_outer(parameter, "= [ (");
    if (last < parameter.end && token_is(last, "(")) last = token_closer(last, parameter.end); // as in (*a)[N]
    return span_length((Span){parameter.begin, last}) > 1 && last[-1].kind == TOKEN_NAME ? last - 1 : NULL;
}

bool parameter_is_type(Span parameter) { return token_is(parameter.begin, "typename class"); }

Names item_names(const Item *item) {
    Names names = {0};
    if (item->name) {
        // A member goes with its class.
        APPEND(&names, item_class(item) ? item_class(item) : item->name);
        return names;
    }
    const Span whole = item->whole;
    const bool is_enum = span_find_outer(whole, "enum") < whole.end;
    for (const Token *token = whole.begin; token < whole.end; token++) {
        if (token_is(token, "=")) token = span_find_outer((Span){token, whole.end}, ", ; }");
        if (tokens_read(token, "template <")) token++;
        if (token_is(token, is_enum ? "( [ <" : "( [ < {") && !tokens_read(token, "( *"))
            token = token_closer(token, whole.end);
        if (token < whole.end && token->kind == TOKEN_NAME && token_is(token + 1, "; , = [ ( ) { } :"))
            APPEND(&names, token);
    }
    return names;
}

Span outline_extent(const Outline *outline, const Token *token) {
    const Token *own = outline->source->items[token->file].tokens.items + token->index, *before = token - 1;
    const bool follows = before->kind != TOKEN_EDGE && before->file == token->file && before->index < token->index;
    return (Span){follows ? own - (token->index - before->index) + 1 : own, own + 1};
}

void outline_free(Outline *outline) {
    free(outline->code.items);
    free(outline->items.items);
    free(outline->declarations.items);
    free(outline->implicit.items);
    free(outline->operators.items);
    free(outline->uploaded.items);
    string_set_free(&outline->strings);
    macros_free(&outline->macros);
}
