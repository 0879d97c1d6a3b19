// A libFuzzer target: any bytes must be outlined, and whatever looks like a function must be read and rewritten.
// test_scanner.c runs it on mangled cases, and docs/architecture.md says how to run it under libFuzzer.
#include <stdlib.h>
#include <string.h>

#include "bench/user/compile/module_text.h"
#include "bench/user/compile/rewrite.h"
#include "tests/user/program_of.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static void read_function(Program *program, const Item *function) {
    static const char *const sizes[] = {NULL, NULL, NULL, "m", "n", "k"};
    UserKernel kernel = kernel_of(program, function, TYPE_NONE);
    Launch launch;
    site_launch(&kernel.site, sizes, COUNT(sizes), &launch, &(bool){false});
    site_argument(&kernel.site, 3, &(double){0});
    Lines texts = module_texts(&(ModuleText){&program->outline, program->toolchain, &program->defines, function,
                                             &kernel.needs, .slots = &kernel.places});
    lines_free(&texts);
    kernel_free(&kernel);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    Program program = {.file = &(KernelFile){"input"}, .toolchain = &toolchains[size % TOOLCHAIN_COUNT]};
    char *text = memcpy(allocate(size + 1, 1), bytes, size);
    if (size % 3 == 0) APPEND(&program.defines, (Define){{"TILE"}, {"block.x"}, true});
    program_outline(&program, text);
    Lines texts = rewrite_for_preprocessor(&program.source, &program.defines);
    free(read_markers(&program.source, texts.items[0]).items);
    lines_free(&texts);
    const Token *covered = tokens_span(&program.outline.code).begin;
    for (size_t i = 0; i < program.outline.items.count; i++) {
        const Item *item = &program.outline.items.items[i];
        if (item->whole.begin < covered || item->whole.end <= item->whole.begin) abort();
        covered = item->whole.end;
        if (item->name) read_function(&program, item);
    }
    expression_value(text, NULL, &(double){0});
    program_close(&program);
    return 0;
}
