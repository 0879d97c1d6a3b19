#include "bench/user/scan/traits.h"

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

Traits traits_of(const Outline *outline, const Dependencies *needs) {
    Traits traits = {0};
    FOR_EACH (span, &needs->spans)
        for (const Token *token = span->begin; token < span->end; token++) note_token(outline, token, &traits);
    traits.cooperates |= traits.static_shared || traits.dynamic_shared;
    traits.tiled |= traits.static_shared || !string_set_has(&needs->names, "blockDim");

    for (size_t i = 0; i < needs->items.count; i++) {
        traits.openmp |= needs->items.items[i]->openmp;
        traits.openacc |= needs->items.items[i]->openacc;
    }
    return traits;
}
