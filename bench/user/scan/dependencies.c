#include "bench/user/scan/dependencies.h"

#include <stdlib.h>

#define SEEN_BY_KERNELS                                                                                                \
    "typedef using struct class union enum namespace template const constexpr __device__ __constant__ __shared__ "     \
    "__managed__"

typedef struct {
    const Outline *outline;
    Dependencies dependencies;
    StringSet called; // the names that a bracket follows
    bool on_gpu;
} Search;

// A function's parameters hide whatever else has their names.
static StringSet hidden_by(const Item *item) {
    StringSet hidden = {0};
    Spans parameters = span_split(item->parameters);
    for (size_t i = 0; i < parameters.count; i++)
        if (parameter_name(parameters.items[i]))
            string_set_take(&hidden, token_text(parameter_name(parameters.items[i])));
    free(parameters.items);
    return hidden;
}

static void mention(Search *search, const Item *item) {
    Dependencies *dependencies = &search->dependencies;
    StringSet hidden = hidden_by(item);
    size_t next = dependencies->spans.count;
    APPEND(&dependencies->spans, item->whole);
    for (; next < dependencies->spans.count; next++) {
        const Span span = dependencies->spans.items[next];
        for (const Token *token = span.begin; token < span.end; token++) {
            if (token->kind != TOKEN_NAME || token_in_set(token, &hidden)) continue;
            if (token_is(token + 1, "( < <<") || token + 1 == span.end)
                string_set_take(&search->called, token_text(token));
            if (token_in_set(token, &dependencies->names)) continue;
            string_set_take(&dependencies->names, token_text(token));
            const Macro *macro = macros_find(&search->outline->macros, token);
            if (macro) APPEND(&dependencies->spans, macro->body);
        }
    }
    string_set_free(&hidden);
}

// Nothing mentions an operator or a using-directive by name. A namespace that we don't know may be a missing header's.
static bool always_needed(const Outline *outline, const Item *item) {
    const Token *first = item->whole.begin;
    if (!token_is(first, "using")) return span_find(item->whole, "operator") && span_find(item->whole, "__device__");
    if (!token_is(first + 1, "namespace")) return false;
    bool known = token_is(first + 2, "std nvcuda cooperative_groups thrust cub cuda");
    for (const Item *other = outline->items.items; other < item; other++)
        known = known || expression_mentions(other->namespaces.text, token_string(first + 2).text);
    return known;
}

static bool is_needed(const Search *search, const Item *item, const Item *function) {
    if (item->name && (token_is(item->name, "main") || token_equal(item->name, function->name))) return false;
    if (always_needed(search->outline, item)) return true;
    // A kernel's local variable may share its name with something of the host's, which it cannot mean.
    const bool only_called = search->on_gpu && span_find_outer(item->whole, SEEN_BY_KERNELS) == item->whole.end;
    Names names = item_names(item);
    bool needed = false;
    for (size_t i = 0; i < names.count && !needed; i++)
        needed = !token_equal(names.items[i], function->name) &&
                 token_in_set(names.items[i], only_called ? &search->called : &search->dependencies.names);
    free(names.items);
    return needed;
}

Dependencies dependencies_of(const Outline *outline, const Item *function, const char *also) {
    Search search = {outline, {allocate(outline->items.count, sizeof(bool))}, .on_gpu = function->is_global};
    string_set_add(&search.dependencies.names, also);
    // Declarations come before their uses, so going backwards finds nearly all in one round.
    for (bool grew = true; grew;) {
        grew = false;
        for (size_t i = outline->items.count; i-- > 0;) {
            const Item *item = &outline->items.items[i];
            if (search.dependencies.needs[i] || (item != function && !is_needed(&search, item, function))) continue;
            search.dependencies.needs[i] = grew = true;
            mention(&search, item);
        }
    }
    string_set_free(&search.called);
    return search.dependencies;
}

void dependencies_free(Dependencies *dependencies) {
    free(dependencies->needs);
    free(dependencies->spans.items);
    string_set_free(&dependencies->names);
}

static bool is_constant(const Outline *outline, const Token *token) {
    return token->kind == TOKEN_NUMBER || macros_find(&outline->macros, token);
}

static void note_token(const Outline *outline, const Token *token, Traits *traits) {
    if (token->kind != TOKEN_NAME && !token_is(token, "<< +=")) return;
    traits->thread_index |= token_is(token, "threadIdx");
    traits->block_index |= token_is(token, "blockIdx");
    traits->grid_size |= token_is(token, "gridDim");
    traits->third_axis |= tokens_read(token, "threadIdx . z") || tokens_read(token, "blockIdx . z");
    traits->thread_y |= tokens_read(token, "threadIdx . y");
    traits->block_y |= tokens_read(token, "blockIdx . y");
    if (token_is(token, "__shared__"))
        *(token_is(token - 1, "extern") || token_is(token + 1, "extern") ? &traits->dynamic_shared
                                                                         : &traits->static_shared) = true;
    traits->cooperates |= token_starts_with(token, "atomic");
    traits->tiled |= token_starts_with(token, "__shfl") || token_is(token, "warpSize");
    traits->cooperates |= token_starts_with(token, "__shfl") || tokens_read(token, "+= blockDim");
    if (tokens_read(token, "blockIdx .") && token[2].kind == TOKEN_NAME)
        traits->tiled |= (token_is(token + 3, "*") && is_constant(outline, token + 4)) ||
                         (token_is(token - 1, "*") && is_constant(outline, token - 2));
    traits->launches |= tokens_read(token, "<< <") || token_is(token, "thrust cudaLaunchKernel");
    traits->cublas |= token_starts_with(token, "cublas");
    traits->uploads |= token_is(token, "cudaMemcpyHostToDevice cublasSetMatrix cublasSetVector");
}

Traits traits_of(const Outline *outline, const Dependencies *dependencies) {
    Traits traits = {0};
    for (const Span *span = dependencies->spans.items; span < dependencies->spans.items + dependencies->spans.count;
         span++)
        for (const Token *token = span->begin; token < span->end; token++) note_token(outline, token, &traits);
    traits.cooperates |= traits.static_shared || traits.dynamic_shared;
    traits.tiled |= traits.static_shared || !string_set_has(&dependencies->names, "blockDim");

    for (size_t i = 0; i < outline->items.count; i++) {
        for (size_t p = 0; dependencies->needs[i] && p < outline->pragmas.count; p++) {
            if (!item_holds(&outline->items.items[i], &outline->pragmas.items[p])) continue;
            Tokens words = tokens_of_directive(&outline->pragmas.items[p]);
            traits.openmp |= tokens_read(tokens_span(&words).begin, "pragma omp");
            traits.openacc |= tokens_read(tokens_span(&words).begin, "pragma acc");
            free(words.items);
        }
    }
    return traits;
}
