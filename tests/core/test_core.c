// Statistics, counts, ceilings and the writer, against values worked out by hand.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/ceiling.h"
#include "core/filters.h"
#include "core/results_write.h"
#include "core/stats.h"
#include "tests/unit.h"

static Summary summarise_ranks(size_t count) {
    double samples[1000];
    for (size_t i = 0; i < count; i++) samples[i] = (double)(count - i);
    return summarise(samples, count);
}

TEST(the_interval_is_that_of_the_sign_test) {
    static const double table[][3] = {{6, 1, 6}, {9, 2, 8}, {21, 6, 16}, {100, 40, 61}, {1000, 469, 532}};
    for (size_t i = 0; i < COUNT(table); i++) {
        const Summary summary = summarise_ranks((size_t)table[i][0]);
        assert_true(summary.low == table[i][1] && summary.high == table[i][2]);
        assert_true(summary.median == (table[i][0] + 1) / 2 && summary.min == 1);
    }
    assert_true(isnan(summarise_ranks(INTERVAL_MIN_SAMPLES - 1).low));
}

TEST(steady_means_within_one_percent_on_both_sides) {
    assert_true(summary_is_steady((Summary){.median = 100, .low = 99.1, .high = 100.9}));
    assert_false(summary_is_steady((Summary){.median = 100, .low = 98.9, .high = 100}));
    assert_false(summary_is_steady((Summary){.median = 100, .low = 100, .high = 101.1}));
    assert_false(summary_is_steady(summarise((const double[]){1, 1, 1}, 3)));
}

TEST(flops_and_bytes) {
    static const struct {
        Problem problem;
        double flops, bytes;
    } table[] = {
        {{OP_GEMM, TYPE_F32, {2, 3, 5}}, 60, 4 * (10 + 15 + 6)},
        {{OP_GEMV, TYPE_F64, {7, 3, 0}}, 42, 8 * (21 + 3 + 7)},
        {{OP_GEMV_T, TYPE_F32, {7, 3, 0}}, 42, 4 * (21 + 7 + 3)},
        {{OP_TRANSFORM, TYPE_F32, {0, 10, 0}}, 320, 4 * (16 + 40 + 40)},
        {{OP_AXPY, TYPE_F64, {0, 10, 0}}, 20, 8 * 30},
    };
    for (size_t i = 0; i < COUNT(table); i++)
        assert_true(problem_flops(table[i].problem) == table[i].flops &&
                    problem_bytes(table[i].problem) == table[i].bytes);
}

TEST(ranges_of_sizes) {
    Filters filters = {0};
    Error error = {0};
    assert_true(filters_add(&filters, AXIS_SIZE, "256:1100:x2, 100:300:+100,3х4×5", &error));
    char listed[128] = "";
    for (size_t i = 0; i < filters.sizes.count; i++)
        append_text(listed, sizeof listed, "%s ", size_text(filters.sizes.items[i]).text);
    assert_string_equal(listed, "256 512 1024 100 200 300 3x4x5 ");
    filters_free(&filters);
}

static bool exceeds(Cache cache, Unit unit, double gflops, double gbps, size_t cache_bytes) {
    const Ceilings ceilings = {.gflops = {[UNIT_FMA][TYPE_F32] = 100, [UNIT_TENSOR][TYPE_F32] = 200}, .gbps = 10};
    Row row = row_empty(); // reads 4.004 MB, and writes 4 kB
    row.op = OP_GEMV, row.type = TYPE_F32, row.m = 1000, row.n = 1000;
    row.cache = cache, row.unit = unit, row.gflops = gflops;
    row.median_ms = problem_bytes(row_problem(&row)) / gbps / 1e6;
    return ceilings_exceeded(&ceilings, &row, cache_bytes);
}

TEST(a_row_is_held_to_the_ceiling_of_its_unit) {
    assert_false(exceeds(CACHE_COLD, UNIT_FMA, 104, 1, 0));
    assert_true(exceeds(CACHE_COLD, UNIT_FMA, 106, 1, 0));
    assert_false(exceeds(CACHE_COLD, UNIT_TENSOR, 209, 1, 0));
    assert_true(exceeds(CACHE_COLD, UNIT_TENSOR, 211, 1, 0));
}

TEST(only_a_warm_cache_excuses_too_much_bandwidth) {
    assert_false(exceeds(CACHE_COLD, UNIT_FMA, 1, 10.4, 8000000));
    assert_true(exceeds(CACHE_COLD, UNIT_FMA, 1, 10.6, 8000000));
    assert_false(exceeds(CACHE_WARM, UNIT_FMA, 1, 50, 8000000));
    assert_true(exceeds(CACHE_WARM, UNIT_FMA, 1, 50, 1000000));
}

TEST(the_writer_quotes_and_defuses_text) {
    Row row = row_empty();
    row.op = OP_GEMV_T, row.variant = "=cmd(\"a\",\nb)", row.m = 123456789012, row.median_ms = 0.000123456789;
    char *line = results_line(&row);
    const char *start = "gemv-t,,\"'=cmd(\"\"a\"\", b)\",123456789012,,,,,,,,,0.000123457,,";
    assert_memory_equal(line, start, strlen(start));
    free(line);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_interval_is_that_of_the_sign_test),
        cmocka_unit_test(steady_means_within_one_percent_on_both_sides),
        cmocka_unit_test(flops_and_bytes),
        cmocka_unit_test(ranges_of_sizes),
        cmocka_unit_test(a_row_is_held_to_the_ceiling_of_its_unit),
        cmocka_unit_test(only_a_warm_cache_excuses_too_much_bandwidth),
        cmocka_unit_test(the_writer_quotes_and_defuses_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
