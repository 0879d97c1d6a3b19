#include "tests/unit.h"

#include <stdlib.h>
#include <string.h>

#include "report/closing_table.h"

static void add(RowSet *run, const char *variant, double size, double ms, Status status) {
    Row row = row_empty();
    row.kind = KIND_POINT;
    row.op = OP_GEMM;
    row.type = TYPE_F32;
    row.variant = variant;
    row.m = row.n = row.k = size;
    row.device = strcmp(variant, "serial") == 0 ? DEVICE_CPU : DEVICE_GPU;
    row.status = status;
    row.reason = status == STATUS_WRONG ? "mismatch" : "";
    row.median_ms = ms;
    row_set_add(run, &row);
}

// With runs of spaces squeezed to one. Frees the run.
static char *printed(RowSet *run) {
    size_t kept = 0;
    TextBuffer buffer;
    FILE *stream = text_open(&buffer);
    closing_table_print(stream, LANGUAGE_EN, run);
    char *text = text_close(&buffer);
    for (size_t i = 0; i <= buffer.size; i++)
        if (text[i] != ' ' || text[i + 1] != ' ') text[kept++] = text[i];
    row_set_free(run);
    return text;
}

static void assert_has(const char *text, const char *part) {
    if (!strstr(text, part)) fail_msg("no '%s' in:\n%s", part, text);
}

TEST(a_small_run_shows_every_row) {
    RowSet run = {0};
    add(&run, "serial", 1000, 2000, STATUS_OK);
    add(&run, "tuned", 1000, 2, STATUS_OK);
    add(&run, "cublas", 1000, 1, STATUS_OK);
    add(&run, "naive", 1000, 0.5, STATUS_WRONG);
    char *text = printed(&run);
    assert_has(text, "gemm f32 1000 tuned 2.00 1000 6.00 1000× 50%\n");
    assert_has(text, "gemm f32 1000, naive: wrong: the result differs from the reference");
    assert_null(strstr(text, "0.500")); // a wrong answer's time is never shown
    free(text);
}

TEST(a_large_run_fits_a_screen) {
    RowSet run = {0};
    for (int size = 1; size <= 1000; size++) {
        add(&run, "serial", size, size, size > 500 ? STATUS_SKIPPED : STATUS_OK);
        add(&run, "tuned", size, 0.5, STATUS_OK);
        add(&run, "naive", size, 1, STATUS_CRASHED);
    }
    char *text = printed(&run);
    size_t lines = 0;
    for (const char *at = text; *at; at++) lines += *at == '\n';
    assert_in_range(lines, 4, 24);
    assert_has(text, "gemm f32 500 serial 500 tuned 0.500 1000×");
    assert_has(text, "Points: 3000 (verified: 1500, crashed: 1000, skipped: 500).");
    assert_has(text, "and 995 more");
    free(text);
}

TEST(many_gpus_get_a_line_each) {
    static const char *const gpus[] = {"first", "second", "third"};
    RowSet run = {0};
    for (size_t i = 0; i < 60; i++) {
        add(&run, "tuned", (double)i + 1, 1, STATUS_OK);
        run.rows.items[i].gpu = gpus[i % COUNT(gpus)];
    }
    char *text = printed(&run);
    assert_has(text, "unnamed, second second\nunnamed, third third\n");
    free(text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_small_run_shows_every_row),
        cmocka_unit_test(a_large_run_fits_a_screen),
        cmocka_unit_test(many_gpus_get_a_line_each),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
