#include "bench/user/scan/outline.h"

#include <stdlib.h>
#include <string.h>

#define NOT_FUNCTIONS                                                                                                  \
    "__launch_bounds__ __cluster_dims__ __maxnreg__ __attribute__ __declspec __align__ alignas decltype noexcept "     \
    "throw"

typedef enum { BRANCH_TAKEN, BRANCH_AWAITED, BRANCH_PASSED } Branch;
typedef LIST(Branch) Branches;

static bool is_live(const Branches *open) { return open->count == 0 || open->items[open->count - 1] == BRANCH_TAKEN; }

static void follow_condition(const Outline *outline, Span words, Branches *open) {
    const Token *keyword = words.begin++;
    if (token_is(keyword, "if ifdef ifndef")) APPEND(open, is_live(open) ? BRANCH_AWAITED : BRANCH_PASSED);
    if (open->count == 0) return;
    Branch *branch = &open->items[open->count - 1];
    if (token_is(keyword, "endif"))
        open->count--;
    else if (*branch != BRANCH_AWAITED)
        *branch = BRANCH_PASSED;
    else if (token_is(keyword, "if elif") ? macros_hold(&outline->macros, words)
             : token_is(keyword, "else")  ? true
                                          : token_is(keyword, "ifdef") == !!macros_find(&outline->macros, words.begin))
        *branch = BRANCH_TAKEN;
}

static void follow_directive(Outline *outline, const Token *directive, Branches *open, bool overridable) {
    Tokens words = tokens_of_directive(directive);
    const Token *keyword = tokens_span(&words).begin;
    if (token_is(keyword, "if ifdef ifndef elif else endif")) follow_condition(outline, tokens_span(&words), open);
    if (token_is(keyword, "pragma") && is_live(open)) APPEND(&outline->pragmas, *directive);
    if (token_is(keyword, "define undef") && is_live(open) &&
        !(overridable && defines_find(outline->defines, keyword + 1))) {
        macros_remove(&outline->macros, keyword + 1);
        if (token_is(keyword, "define")) {
            macros_add(&outline->macros, words);
            return;
        }
    }
    free(words.items);
}

static void preprocess(Outline *outline, Span tokens, bool overridable) {
    Branches open = {0};
    for (const Token *token = tokens.begin; token < tokens.end; token++) {
        if (token->kind == TOKEN_DIRECTIVE)
            follow_directive(outline, token, &open, overridable);
        else if (is_live(&open))
            APPEND(&outline->code, *token);
    }
    free(open.items);
}

static void predefine(Outline *outline, bool cuda) {
    size_t size = 0;
    FILE *out = text_stream(&outline->predefined, &size);
    fputs("#define __linux__ 1\n#define __unix__ 1\n#define __GNUC__ 12\n#define _OPENMP 201511\n", out);
    if (cuda) fputs("#define __CUDACC__ 1\n#define __NVCC__ 1\n#define __cplusplus 201703\n", out);
    for (size_t i = 0; i < outline->defines->count; i++)
        fprintf(out, "#define %s %s\n", outline->defines->items[i].name.text, outline->defines->items[i].value.text);
    fclose(out);
    Tokens tokens = tokenize(outline->predefined, size);
    preprocess(outline, tokens_span(&tokens), false);
    free(tokens.items);
}

// A kernel cannot stand inside a function. If one seems to, a brace is missing before it, and it starts afresh.
static const Token *next_kernel(const Token *begin, const Token *end) {
    const Token *kernel = span_find((Span){begin, end}, "__global__");
    if (!kernel) return NULL;
    while (kernel > begin && !token_is(kernel - 1, "; { }")) kernel--;
    return kernel;
}

static Item read_item(Span rest) {
    Item item = {.whole = rest};
    const Token *token = rest.begin;
    if (tokens_read(token, "template <")) {
        item.template_parameters = token_inside(token + 1, rest.end);
        token = item.template_parameters.end;
    }
    for (bool assigned = false; token < rest.end && !token_is(token, "; }"); token++) {
        assigned = assigned || (token_is(token, "=") && !span_find((Span){rest.begin, token}, "operator"));
        item.is_global = item.is_global || token_is(token, "__global__");
        if (!token_is(token, "( [ {")) continue;
        const Span inside = token_inside(token, rest.end);
        const Token *kernel = next_kernel(inside.begin, inside.end);
        if (token_is(token, "(") && !assigned && token > rest.begin && !token_is(token - 1, NOT_FUNCTIONS)) {
            item.name = token - 1;
            item.parameters = inside;
        } else if (token_is(token, "{") && item.name && !assigned) {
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
    LIST(String) scopes = {0};
    APPEND(&scopes, (String){""});
    for (Span rest = tokens_span(&outline->code); rest.begin < rest.end;) {
        const Token *token = rest.begin;
        const String scope = scopes.items[scopes.count - 1];
        const bool named = token_is(token, "namespace") && token[1].kind == TOKEN_NAME && token_is(token + 2, "{");
        const bool linkage = token_is(token, "extern") && token[1].kind == TOKEN_STRING && token_is(token + 2, "{");
        if (named || linkage || tokens_read(token, "namespace {")) {
            APPEND(&scopes, named ? string_format("%s%.*s::", scope.text, (int)token[1].length, token[1].text) : scope);
            rest.begin += named || linkage ? 3 : 2;
        } else if (token_is(token, "}")) {
            const bool stray = scopes.count == 1;
            if (stray) APPEND(&outline->items, (Item){.whole = {token, token + 1}});
            scopes.count -= !stray;
            rest.begin++;
        } else {
            Item item = read_item(rest);
            item.namespaces = scope;
            APPEND(&outline->items, item);
            rest.begin = item.whole.end;
        }
    }
    free(scopes.items);
}

Outline outline_make(const char *text, bool cuda, const Defines *defines) {
    Outline outline = {text, defines, tokenize(text, strlen(text))};
    tokens_add_edge(&outline.code);
    predefine(&outline, cuda);
    preprocess(&outline, tokens_span(&outline.all), true);
    tokens_add_edge(&outline.code);
    list_items(&outline);
    return outline;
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
        APPEND(&names, token_is(item->name - 1, "::") ? item->name - 2 : item->name);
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

bool item_holds(const Item *item, const Token *token) {
    return item->whole.begin->text <= token->text && token->text <= item->whole.end[-1].text;
}

void outline_free(Outline *outline) {
    free(outline->all.items);
    free(outline->code.items);
    free(outline->pragmas.items);
    free(outline->items.items);
    free(outline->predefined);
    macros_free(&outline->macros);
}
