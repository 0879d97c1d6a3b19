#include "bench/user/scan/dependencies.h"

#include <string.h>

#define SEEN_BY_KERNELS                                                                                                \
    "typedef using struct class union enum namespace template const constexpr __device__ __constant__ __shared__ "     \
    "__managed__"

typedef struct {
    const Outline *outline;
    const Item *function;
    Dependencies found;
    StringSet called; // the names that a bracket follows
    bool *is_found;   // for each item of the outline
} Traversal;

// A function's parameters hide whatever else has their names.
static StringSet hidden_by(const Item *item) {
    StringSet hidden = {0};
    Spans parameters = parameters_split(item->parameters);
    for (size_t i = 0; i < parameters.count; i++)
        if (parameter_name(parameters.items[i]))
            string_set_take(&hidden, token_text(parameter_name(parameters.items[i])));
    free(parameters.items);
    return hidden;
}

static void need(Traversal *walk, size_t position) {
    const Item *item = &walk->outline->items.items[position];
    if (walk->is_found[position] || (item->name && token_is(item->name, "main"))) return;
    walk->is_found[position] = true;
    APPEND(&walk->found.items, item);
}

// In a kernel, a name that is not called refers only to what device code can see. A host variable of that name is not
// needed.
static void mention(Traversal *walk, const Token *name, bool is_call) {
    Dependencies *found = &walk->found;
    const size_t names = found->names.count, calls = walk->called.count;
    string_set_take(&found->names, token_text(name));
    if (is_call) string_set_take(&walk->called, token_text(name));
    const Macro *macro = found->names.count > names ? macros_find(&walk->outline->macros, name) : NULL;
    if (macro) APPEND(&found->spans, macro->body);
    if ((found->names.count == names && walk->called.count == calls) || token_equal(name, walk->function->name)) return;

    const IndexEntry *entries = NULL;
    const size_t count = name_index_find(&walk->outline->declarations, name, &entries);
    for (size_t i = 0; i < count; i++) {
        const Span whole = walk->outline->items.items[entries[i].position].whole;
        if (is_call || !walk->function->is_global || span_find_outer(whole, SEEN_BY_KERNELS) < whole.end)
            need(walk, entries[i].position);
    }
}

// nvcc compiles each branch of a test of __CUDA_ARCH__ in turn, and the outline has only the device's.
static void add_host_branches(const Outline *outline, const Item *item, Spans *spans) {
    bool tested = false;
    for (const Token *token = item->whole.begin + 1; token < item->whole.end; token++) {
        const Span extent = outline_extent(outline, token);
        for (const Token *between = extent.begin; between < extent.end - 1; between++)
            tested |= between->kind == TOKEN_DIRECTIVE && strstr(token_string(between).text, "__CUDA_ARCH__");
        if (tested && span_length(extent) > 1) APPEND(spans, extent);
    }
}

// A pragma may be all that mentions a variable, as in num_threads(count).
static void mention_pragmas(Traversal *walk, const Item *item, const StringSet *hidden) {
    for (const Token *token = item->body.begin; token < item->body.end && (item->openmp || item->openacc); token++) {
        const Span extent = outline_extent(walk->outline, token);
        for (const Token *between = extent.begin; between < extent.end; between++) {
            if (between->kind != TOKEN_DIRECTIVE) continue;
            Tokens words = tokens_of_directive(between);
            const Span all = tokens_span(&words);
            for (const Token *word = all.begin; word < all.end && token_is(all.begin, "pragma"); word++)
                if (word->kind == TOKEN_NAME && !token_is(word + 1, "(") && !token_in_set(word, hidden))
                    mention(walk, word, false);
            free(words.items);
        }
    }
}

static void visit(Traversal *walk, const Item *item) {
    Spans *spans = &walk->found.spans;
    StringSet hidden = hidden_by(item);
    size_t next = spans->count;
    APPEND(spans, item->whole);
    add_host_branches(walk->outline, item, spans);
    mention_pragmas(walk, item, &hidden);
    for (; next < spans->count; next++) {
        const Span span = spans->items[next];
        for (const Token *token = span.begin; token < span.end; token++)
            if (token->kind == TOKEN_NAME && !token_in_set(token, &hidden))
                mention(walk, token, token_is(token + 1, "( < <<") || token + 1 == span.end);
    }
    string_set_free(&hidden);
}

// An operator is called with no mention of its name. It is needed if the first class that it takes is.
static void need_operators(Traversal *walk) {
    const Outline *outline = walk->outline;
    FOR_EACH (entry, &outline->operators) {
        const Span parameters = outline->items.items[entry->position].parameters;
        const Token *type = parameters.begin;
        while (type < parameters.end && token_is(type, "const std :: struct class")) type++;
        if (type < parameters.end && token_in_set(type, &walk->found.names)) need(walk, entry->position);
    }
}

static int compare_items(const void *left, const void *right) {
    const Item *a = *(const Item *const *)left, *b = *(const Item *const *)right;
    return (a > b) - (a < b);
}

Dependencies dependencies_of(const Outline *outline, const Item *function, const char *also) {
    Traversal walk = {outline, function, .is_found = allocate(outline->items.count, sizeof(bool))};
    Dependencies *found = &walk.found;
    walk.is_found[function - outline->items.items] = true;
    APPEND(&found->items, function);
    Tokens words = tokenize(also, strlen(also));
    for (const Token *word = tokens_span(&words).begin; word->kind != TOKEN_EDGE; word++)
        if (word->kind == TOKEN_NAME) mention(&walk, word, false);
    free(words.items);
    for (size_t i = 0; i < outline->implicit.count; i++) need(&walk, outline->implicit.items[i].position);
    for (size_t i = 0; i < found->items.count;) {
        for (; i < found->items.count; i++) visit(&walk, found->items.items[i]);
        if (!function->is_global) need_operators(&walk);
    }
    qsort(found->items.items, found->items.count, sizeof(const Item *), compare_items);
    string_set_free(&walk.called);
    free(walk.is_found);
    return *found;
}

bool dependencies_include(const Dependencies *needs, const Item *item) {
    return bsearch(&item, needs->items.items, needs->items.count, sizeof(const Item *), compare_items);
}

void dependencies_free(Dependencies *needs) {
    free(needs->items.items);
    free(needs->spans.items);
    string_set_free(&needs->names);
}
