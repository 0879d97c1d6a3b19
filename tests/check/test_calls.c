// How a kernel is to be called, as far as that is worked out and printed without a GPU.
#include <stdlib.h>

#include "bench/check/diagnose/diagnosis.h"
#include "tests/unit.h"
#include "tests/user/program_of.h"

// A file whose last item is a kernel.
typedef struct {
    Program program;
    EntryPoint entry;
} Sample;

static void sample_open(Sample *sample, const KernelFile *file, const char *text) {
    Program *program = &sample->program;
    *sample = (Sample){{.file = file, .toolchain = &toolchains[TOOLCHAIN_CUDA]}};
    program_outline(program, new_string("%s", text));
    sample->entry.kernel =
        kernel_of(program, &program->outline.items.items[program->outline.items.count - 1], TYPE_F32);
}

static void sample_close(Sample *sample) {
    entry_point_free(&sample->entry);
    program_close(&sample->program);
}

TEST(args_name_a_variable_in_a_namespace) {
    Sample sample;
    sample_open(&sample, &(KernelFile){.args = "a,c,b=@lab::right"},
                "namespace lab { __constant__ float right[4], rig[4]; }\n"
                "__global__ void f(float *a, float *c) { *c = *a * *lab::right + *lab::rig; }");
    assert_int_equal(sample.entry.kernel.slots, 3);
    assert_string_equal(sample.entry.kernel.names[2].text, "lab::right");
    sample_close(&sample);
}

TEST(a_block_for_each_row_mirrors_to_one_for_each_column) {
    Sample sample;
    Calls guesses = {0};
    GemmlabShape shape;
    sample_open(&sample, &(KernelFile){0},
                "__global__ void f(float *c, int n) { c[threadIdx.x * n + blockIdx.x] = 0; }");
    launches_guess(&sample.entry.kernel, &(Call){0}, (Block){0}, &guesses);
    const Call mirrored = launches_mirror(guesses.items[0]);
    assert_true(call_shape(&mirrored, (Problem){OP_GEMM, TYPE_F32, {3, 5, 7}}, &shape));
    assert_int_equal(shape.grid[0], 5);
    assert_int_equal(shape.block[0], 3);
    free(guesses.items);
    sample_close(&sample);
}

TEST(options_keep_the_shared_memory_given_to_an_own_launch) {
    Sample sample;
    sample_open(&sample, &(KernelFile){.shared = "512"}, "__global__ void f(float *a, float *b, float *c, int n) {}");
    sample.entry.inferred = (InferredCall){{{{"a"}, {"b"}, {"c"}, {"n"}}}, {OWN_ANY_SIZE}};
    const Verdict verdict = {.cases = {&(Case){{4, 4, 4}}, 1}};
    char *options = call_options(&(Diagnosis){&sample.entry, &verdict, &(Filters){0}});
    assert_string_equal(options, "--op gemm --type f32 --entry f --args a,b,c,n --shared 512");
    free(options);
    sample_close(&sample);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(args_name_a_variable_in_a_namespace),
        cmocka_unit_test(a_block_for_each_row_mirrors_to_one_for_each_column),
        cmocka_unit_test(options_keep_the_shared_memory_given_to_an_own_launch),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
