// A card without the right tensor cores is refused with the reason, before CUDA is asked anything. It needs no GPU.
#include <string.h>

#include "core/list.h"
#include "core/variant.h"
#include "tests/unit.h"

extern const Code gemm_tensor_f16, gemm_tensor_bf16, gemm_cublas_bf16, gemm_tensor_f64, gemm_split_f32, gemm_split_i32,
    gemm_cublas_tf32_f32;

TEST(each_variant_names_the_card_that_it_needs) {
    static const struct {
        const Code *code;
        int capability;
        const char *message;
    } cases[] = {
        {&gemm_tensor_f16, 61, "capability 7.0, and this GPU is 6.1"},
        {&gemm_tensor_bf16, 75, "capability 8.0, and this GPU is 7.5"},
        {&gemm_cublas_bf16, 75, "capability 8.0, and this GPU is 7.5"},
        {&gemm_tensor_f64, 75, "capability 8.0, and this GPU is 7.5"},
        {&gemm_split_f32, 61, "capability 7.0, and this GPU is 6.1"},
        {&gemm_split_i32, 70, "capability 7.2, and this GPU is 7.0"},
        {&gemm_cublas_tf32_f32, 75, "capability 8.0, and this GPU is 7.5"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        Error error = {0};
        assert_false(cases[i].code->supports(&(Job){64, 64, 64, .card = {cases[i].capability}}, &error));
        assert_non_null(strstr(error.message, cases[i].message));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_variant_names_the_card_that_it_needs)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
