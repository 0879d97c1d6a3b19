// The PTX parser, on a text that has each part of its grammar, and on mangled copies of that.
#include <string.h>

#include "core/files.h"
#include "core/hash.h"
#include "sim/ptx/parser.h"
#include "tests/unit.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static const Symbol *find(const PtxModule *module, const char *name) {
    const Symbol *symbol = ptx_lookup(module, 0, name, &(size_t){0});
    assert_non_null(symbol);
    return symbol;
}

static void the_grammar_is_read(void **state) {
    PtxModule module = {0};
    assert_true(ptx_parse(*state, strlen(*state), &module, &(Error){0}));
    const PtxFunction *sample = &module.functions.items[find(&module, "sample")->index];
    assert_true(sample->is_kernel);
    assert_int_equal(sample->parameters, 2);
    assert_int_equal(sample->max_threads, 256);
    assert_int_equal(find(&module, "pointers")->bytes, 16);
    assert_true(find(&module, "scale")->managed);
    const Statement *first = &module.statements.items[sample->first_statement];
    assert_string_equal(first->opcode, "ld.param.u64");
    assert_string_equal(ptx_file(&module, first->location), "sample.cu");
    ptx_free(&module);
}

static void a_text_past_the_limit_is_refused_unread(void **state) {
    PtxModule module = {0};
    Error error = {0};
    assert_false(ptx_parse(*state, PTX_SIZE_LIMIT + 1, &module, &error));
    assert_non_null(strstr(error.message, "64 MiB"));
    ptx_free(&module);
}

// Replaces a stretch of the text with another of its own, or with a word that is likely to hurt.
static char *mangle(char *text, uint64_t seed) {
    static const char *const words[] = {
        "", "{", "}", ",", "[", "\"", "/*", "0", "-1", "4294967296", "99999999999999999999"};
    const size_t length = strlen(text), at = mix(seed, 0) % (length + 1), end = at + mix(seed, 1) % 12;
    const char *source = mix(seed, 2) % 2 ? words[mix(seed, 3) % COUNT(words)] : text + mix(seed, 3) % (length + 1);
    char *mangled = new_string("%.*s%.*s%s", (int)at, text, 20 + (int)(mix(seed, 4) % 20), source,
                               text + (end < length ? end : length));
    free(text);
    return mangled;
}

static void mangled_texts_are_survived(void **state) {
    enum { ROUNDS = 4000, STEPS = 4 };
    for (uint64_t round = 0; round < ROUNDS; round++) {
        char *text = new_string("%s", (const char *)*state);
        for (uint64_t step = 0; step < STEPS; step++) {
            text = mangle(text, mix(round, step));
            assert_int_equal(LLVMFuzzerTestOneInput((const uint8_t *)text, strlen(text)), 0);
        }
        free(text);
    }
}

int main(int argc, char **argv) {
    char *seed = NULL;
    if (!read_file(argv[argc - 1], SIZE_MAX, &seed, &(size_t){0})) return EXIT_USAGE;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(the_grammar_is_read, seed),
        cmocka_unit_test_prestate(a_text_past_the_limit_is_refused_unread, seed),
        cmocka_unit_test_prestate(mangled_texts_are_survived, seed),
    };
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    free(seed);
    return failures;
}
