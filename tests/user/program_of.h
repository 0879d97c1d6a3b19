// A Program made from text without a compiler, as if the preprocessor had kept every line.
#pragma once

#include "bench/user/inspect.h"

// `program` has its file, its language and its defines. It takes over the text.
static inline void program_outline(Program *program, char *text) {
    source_add(&program->source, "input", text);
    Span all = tokens_span(&program->source.items[0].tokens);
    program->outline = outline_make(&program->source, &(Spans){&all, 1}, &program->defines);
}

static inline UserKernel kernel_of(Program *program, const Item *function, Type type) {
    UserKernel kernel = kernel_inspect(program, function, OP_GEMM, type);
    kernel_find_constants(&kernel);
    return kernel;
}
