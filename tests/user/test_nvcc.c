// The code that is asked of nvcc for a card. The nvcc here is a script that lists a real release's architectures.
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "bench/user/compile/nvcc.h"
#include "core/files.h"
#include "tests/unit.h"

#define CUDA_12_4 "50 52 53 60 61 62 70 72 75 80 86 87 89 90"
#define CUDA_13_0 "75 80 86 87 88 89 90 100 110 103 120 121"

TEST(a_card_gets_machine_code_or_ptx_or_the_reason_for_neither) {
    static const struct {
        const char *architectures;
        int capability;
        const char *expected;
    } cases[] = {
        {CUDA_12_4, 61, "-gencode=arch=compute_61,code=sm_61"},
        {CUDA_12_4, 120, "-gencode=arch=compute_90,code=compute_90"},
        {CUDA_13_0, 120, "-gencode=arch=compute_120,code=sm_120"},
        {CUDA_13_0, 61, "has no code for compute capability 6.1"},
    };
    const char *const path = "./listing-nvcc";
    for (size_t i = 0; i < COUNT(cases); i++) {
        Error error = {0};
        CommandLine line = {0};
        const String script = stringf("#!/bin/sh\nprintf 'compute_%%s\\n' %s\n", cases[i].architectures);
        assert_true(write_file(path, O_TRUNC, 0700, script.text, &error));
        command_add(&line, "%s", path);
        const bool ok = nvcc_add_architecture(&line, cases[i].capability, &error);
        assert_non_null(strstr(ok ? line.items[1] : error.message, cases[i].expected));
        lines_free(&line);
    }
    unlink(path);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_card_gets_machine_code_or_ptx_or_the_reason_for_neither)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
