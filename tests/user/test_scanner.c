// The parts of `check` that only read: expressions, a file's own launch, and mangled files.
#include <glob.h>
#include <stdlib.h>
#include <string.h>

#include "core/command_line.h"
#include "core/hash.h"
#include "tests/unit.h"
#include "tests/user/program_of.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

TEST(expressions_follow_c) {
    static const struct {
        const char *text;
        int value;
    } right[] = {{"n/16", 62},
                 {"(n+15)/16", 63},
                 {"ceil(n/16)", 62},
                 {"ceil(n/16.0f)", 63},
                 {"ceil((float)n/16)", 63},
                 {"n/16+(n%16!=0)", 63},
                 {"n%16 ? n/16+1 : 0", 63},
                 {"1<<4+1", 32},
                 {"2*0x10u*sizeof(double)", 256},
                 {"std::min(n, 8)-10", -2},
                 {"static_cast<int>(n/3.0)", 333}};
    static const char *const wrong[] = {"", "n/", "n/0", "m", "(n", "n n", "12x", "f(n)"};
    const Variable variables[] = {{"n", 1000}, {NULL}};
    double value = 0;
    for (size_t i = 0; i < COUNT(right); i++) {
        assert_true(expression_value(right[i].text, variables, &value));
        assert_int_equal((int)value, right[i].value);
    }
    for (size_t i = 0; i < COUNT(wrong); i++) assert_false(expression_value(wrong[i], variables, &value));
}

// The launch of k(a, m, n) at m = 100 and n = 1000, as "grid block shared"; or "unknown".
static ShortText launch_in(const char *globals, const char *body) {
    static const char *const sizes[] = {NULL, "m", "n"};
    char *text =
        new_string("__global__ void k(float *a, int m, int n) {}\n%s\nvoid f(int given) {\n%s\n}", globals, body);
    Program program = {.toolchain = &toolchains[TOOLCHAIN_CUDA]};
    program_outline(&program, text);
    const LaunchSite site = site_find(&program.outline, program.outline.items.items);
    Call call = {0};
    GemmlabShape shape;
    ShortText result = {"unknown"};
    assert_non_null(site.scope.at);
    if (site_launch(&site, sizes, COUNT(sizes), &call.launch, &(bool){false}) &&
        call_shape(&call, (Problem){OP_GEMV, TYPE_F32, {100, 1000}}, &shape))
        snprintf(result.text, sizeof result.text, "%ux%u %ux%u %zu", shape.grid[0], shape.grid[1], shape.block[0],
                 shape.block[1], shape.shared_bytes);
    program_close(&program);
    return result;
}

TEST(launches_are_followed) {
    static const char *const cases[][3] = {
        {"", "k<<<4, 128>>>(a, 1, 2);", "4x1 128x1 0"},
        {"#define W 64\n#define T 16", "k << <dim3(W / T, h / T), dim3(T, T) >> > (a, h, W);", "62x6 16x16 0"},
        {"#define W 64\n#define BLOCKS W / 16 + 1", "k<<<BLOCKS * 2, 1>>>(a, h, W);", "64x1 1x1 0"},
        {"const int T = 8; enum { U = 2 };", "dim3 b(T, U), g((w + b.x - 1) / b.x, h / b.y); k<<<g, b>>>(a, h, w);",
         "125x50 8x2 0"},
        {"", "dim3 g; g.x = w / 10; dim3 b = {4, 5}; k<<<g, b, b.x * sizeof(float), s>>>(a, h, w);", "100x1 4x5 16"},
        {"", "int t = 16; int g = ceil(w / (float)t); k<<<g, t>>>(a, h, (int)w);", "63x1 16x1 0"},
        {"", "float t = 16; dim3 g = dim3(ceil(s.w / t)); k<<<g, 16>>>(a, h, s.w);", "63x1 16x1 0"},
        {"const int N = 32;", "int w = N; k<<<N / 16, 16>>>(a, h, w);", "62x1 16x1 0"},
        {"#define T 1\n#undef T\n#define T 2", "k<<<1, T>>>(a, h, w);", "1x1 2x1 0"},
        {"", "int t = 8; { int t = 4; } t = 32; k<<<1, t>>>(a, h, w);", "1x1 32x1 0"},
        {"int t = 4;", "k<<<1, t>>>(a, h, w);", "1x1 4x1 0"},
        {"", "dim3 b = (8, 16); k<<<(2, 3), b>>>(a, h, w);", "3x1 16x1 0"},
        {"", "dim3 g; g.x = g.y = w / 100; k<<<g, 1>>>(a, h, w);", "10x10 1x1 0"},

        {"int t = 4; void set() { t = 8; }", "k<<<1, t>>>(a, h, w);", "unknown"},
        {"const int given = 4;", "k<<<1, given>>>(a, h, w);", "unknown"},
        {"", "int g = w / 16; if (w % 16) g++; k<<<g, 16>>>(a, h, w);", "unknown"},
        {"", "dim3 g(1); if (w > 16) { g.x = 2; } k<<<g, 16>>>(a, h, w);", "unknown"},
        {"", "int t = 16; scanf(\"%d\", &t); k<<<1, t>>>(a, h, w);", "unknown"},
        {"", "int t = 16; cin >> t; k<<<1, t>>>(a, h, w);", "unknown"},
        {"", "for (int t = 8; t <= 32; t *= 2) k<<<1, t>>>(a, h, w);", "unknown"},
        {"void plan(int n, dim3 &g) {}", "dim3 g(1); plan(w, g); k<<<g, 16>>>(a, h, w);", "unknown"},
        {"", "if (w < 9) k<<<1, 9>>>(a, h, w); else k<<<w, 9>>>(a, h, w);", "unknown"},
        {"", "k<<<blocks_for(w), 16>>>(a, h, w);", "unknown"},
        {"#define GO k<<<1, 1>>>(a, h, w)", "GO;", "unknown"},
    };
    for (size_t i = 0; i < COUNT(cases); i++)
        if (strcmp(launch_in(cases[i][0], cases[i][1]).text, cases[i][2]) != 0)
            fail_msg("%s gives %s", cases[i][1], launch_in(cases[i][0], cases[i][1]).text);
}

TEST(quoted_words_read_back) {
    static const char *const words[] = {"plain.cu", "it's mine", "", "(n+1)/2", "a\\b"};
    for (size_t i = 0; i < COUNT(words); i++) {
        char *quoted = shell_word(words[i]), *rest = quoted;
        assert_string_equal(shell_next_word(&rest), words[i]);
        assert_null(shell_next_word(&rest));
        free(quoted);
    }
}

// Cuts a stretch out of the text, and puts one of the scanner's own words in its place.
static char *mangle(char *text, uint64_t seed) {
    static const char *const words[] = {"",           "(",      ")",          "{",
                                        "}",          "[",      "<<<",        ">>>",
                                        "template <", "\n#if ", "\n#else\n",  "\n#define TILE ",
                                        "\"",         "/*",     "\\\n",       ",",
                                        ";",          "=",      "__global__", "namespace a {",
                                        "R\"(",       "dim3 ",  ".",          "::",
                                        "\n#include "};
    const size_t length = strlen(text), at = mix(seed, 0) % (length + 1),
                 cut = mix(seed, 1) % 4 ? mix(seed, 2) % 12 : length;
    char *mangled = new_string("%.*s%s%s", (int)at, text, words[mix(seed, 3) % COUNT(words)],
                               text + (at + cut < length ? at + cut : length));
    free(text);
    return mangled;
}

static void mangled_files_are_survived(void **state) {
    enum { ROUNDS = 60, STEPS = 6 };
    glob_t files;
    char *pattern = new_string("%s/*.c*", (const char *)*state);
    assert_int_equal(glob(pattern, 0, NULL, &files), 0);
    for (size_t i = 0; i < files.gl_pathc * ROUNDS; i++) {
        Source source = {0};
        assert_true(source_read(&source, files.gl_pathv[i / ROUNDS], &(Error){0}));
        char *text = new_string("%s", source.items[0].text);
        source_free(&source);
        for (int step = 0; step < STEPS; step++) {
            text = mangle(text, mix(i, step));
            LLVMFuzzerTestOneInput((const uint8_t *)text, strlen(text));
        }
        free(text);
    }
    globfree(&files);
    free(pattern);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(expressions_follow_c),
        cmocka_unit_test(launches_are_followed),
        cmocka_unit_test(quoted_words_read_back),
        cmocka_unit_test_prestate(mangled_files_are_survived, argv[argc - 1]),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
