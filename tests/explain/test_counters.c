// Reading the log of Nsight Compute, whose form here is that of version 2025.3.
#include <string.h>

#include "bench/sweep/counters.h"
#include "tests/unit.h"

#define RANGE(number)                                                                                                  \
    "\"7  \"\"<default domain>:gemmlab:none\"\"  \"\"<default domain>:" COUNTED_RANGE number ":none\"\" \","
#define STALL(name) ",\"smsp__average_warps_issue_stalled_" name "_per_issue_active.ratio\""

static const char three_kernels[] =
    "==PROF== Connected to process 7\n"
    "\"ID\",\"thread Domain:Push/Pop_Range\",\"Kernel Name\",\"dram__bytes.sum\",\"gpu__time_duration.sum\","
    "\"l1tex__t_sector_hit_rate.pct\",\"lts__t_sector_hit_rate.pct\","
    "\"sm__warps_active.avg.pct_of_peak_sustained_active\"" STALL("barrier") STALL("long_scoreboard") STALL(
        "selected") "\n"
                    "\"\",\"\",\"\",\"byte\",\"ns\",\"%\",\"%\",\"%\",\"inst\",\"inst\",\"inst\"\n"
                    "\"0\"," RANGE(
                        "1") "\"f(int, "
                             "int)\",\"69,481,984\",\"371,200\",\"19.68\",\"0.71\",\"12.43\",\"0\",\"28.46\",\"1\"\n"
                             "\"1\"," RANGE(
                                 "3") "\"g()\",\"1,000\",\"19,424\",\"n/a\",\"2.82\",\"24.87\",\"0.5\",\"0.1\",\"1\"\n"
                                      "\"2\"," RANGE(
                                          "3") "\"h()\",\"24\",\"2,000\",\"50\",\"50\",\"50\",\"0\",\"9\",\"1\"\n";

TEST(a_point_has_its_longest_kernels_figures_and_all_their_bytes) {
    Counters counters[3] = {{0}};
    Row rows[3];
    assert_true(counters_read(three_kernels, counters, COUNT(counters), &(Error){0}));
    for (size_t i = 0; i < COUNT(rows); i++) rows[i] = row_empty(), counters_fill(&counters[i], &rows[i]);
    assert_true(rows[0].dram_bytes == 69481984 && rows[0].l1_hit_pct == 19.68 && rows[0].l2_hit_pct == 0.71);
    assert_string_equal(rows[0].top_stall, "long_scoreboard");
    assert_true(isnan(rows[1].dram_bytes));
    assert_true(rows[2].dram_bytes == 1024 && rows[2].achieved_occupancy_pct == 24.87 && isnan(rows[2].l1_hit_pct));
    assert_string_equal(rows[2].top_stall, "barrier");
}

TEST(a_refusal_says_what_to_ask_for) {
    Error error = {0};
    assert_false(counters_read("==ERROR== ERR_NVGPUCTRPERM - no permission\n", NULL, 0, &error));
    assert_non_null(strstr(error.message, "NVreg_RestrictProfilingToAdminUsers=0"));
    assert_false(
        counters_read("==PROF== Connected\n==ERROR== The driver is too old\n==PROF== Gone\n", NULL, 0, &error));
    assert_non_null(strstr(error.message, "(==ERROR== The driver is too old)"));
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_point_has_its_longest_kernels_figures_and_all_their_bytes),
                                       cmocka_unit_test(a_refusal_says_what_to_ask_for)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
