#include "tests/unit.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/csv.h"
#include "core/number_read.h"
#include "core/results_read.h"
#include "core/results_write.h"
#include "report/model/wording.h"

enum { POINT = SET(MARK_POINT), COMMA = SET(MARK_COMMA) };

TEST(numbers_read_in_every_locale) {
    static const struct {
        const char *text;
        Set marks;
        bool whole;
        double value;
    } cases[] = {
        {"0.5", COMMA, false, 0.5},         {"0,500", POINT, false, 0.5},   {"1,25E-07", 0, false, 1.25e-7},
        {"1 234,5", 0, false, 1234.5},      {"1.234,5", 0, false, 1234.5},  {"1,234.5", 0, false, 1234.5},
        {"1'234.5", 0, false, 1234.5},      {"1,234", COMMA, false, 1.234}, {"1.234", 0, false, 1.234},
        {"1,024", POINT, true, 1024},       {"1.024", COMMA, true, 1024},   {"1024.0", 0, true, 1024},
        {"16,777,216", 0, true, 16777216.},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        double value = NAN;
        if (number_read(cases[i].text, cases[i].marks, cases[i].whole, &value) != NUMBER_OK || value != cases[i].value)
            fail_msg("%s was read as %g", cases[i].text, value);
    }
}

TEST(dates_and_doubtful_numbers_are_refused) {
    static const char *const invalid[] = {"01.05", "1.05.2026", "1-May", "1/5", "12:30", "-1",    "nan",
                                          "inf",   "0x10",      "1e999", "1e",  "#####", "1,2,3", "."};
    double value = 0;
    for (size_t i = 0; i < COUNT(invalid); i++)
        if (number_read(invalid[i], POINT | COMMA, false, &value) != NUMBER_INVALID)
            fail_msg("%s was read", invalid[i]);
    assert_int_equal(number_read("1.5", POINT, true, &value), NUMBER_INVALID);
    assert_int_equal(number_read("1,234", POINT, false, &value), NUMBER_AMBIGUOUS);
    assert_int_equal(number_read("1.234", COMMA, false, &value), NUMBER_AMBIGUOUS);
}

static size_t pick(unsigned *seed, size_t count) { return (size_t)rand_r(seed) % count; }

// Made of all that is special to CSV, to spreadsheets or to the search for a header.
static const char *random_text(unsigned *seed, StringSet *strings) {
    static const char *const pieces[] = {"a", "Я", ",",   ";",   "\"", "'",       "=", "+",
                                         "-", "@", "x y", "1.5", "|",  "variant", "×"};
    String text = {""};
    for (size_t length = 1 + pick(seed, 6); length; length--) string_join(&text, "", pieces[pick(seed, COUNT(pieces))]);
    return string_set_add(strings, text.text);
}

static Row random_row(unsigned *seed, StringSet *strings) {
    Row row = row_empty();
    for (const Column *column = columns; column < columns + column_count; column++) {
        const bool filled = pick(seed, 4);
        if (column->type == COLUMN_WORD)
            row_put_word(&row, column, 1 + (int)pick(seed, (size_t)column->words->count - 1));
        if (filled && column->type == COLUMN_TEXT) row_put_text(&row, column, random_text(seed, strings));
        if (filled && column->type == COLUMN_INTEGER) row_put_number(&row, column, (double)pick(seed, 100000));
        if (filled && column->type == COLUMN_REAL)
            row_put_number(&row, column, (double)pick(seed, 100000) * pow(10, (double)pick(seed, 16) - 10));
    }
    row.variant = random_text(seed, strings);
    row.block = pick(seed, 2) ? "7x5" : "";
    row.started_utc = "2026-01-31T12:00:00Z";
    row.format = RESULTS_FORMAT;
    row.kind = KIND_POINT;
    row.n = (double)(1 + pick(seed, 100000));
    row.m = operation(row.op)->has_m ? (double)(1 + pick(seed, 100000)) : (double)NAN;
    row.k = operation(row.op)->has_k ? (double)(1 + pick(seed, 100000)) : (double)NAN;
    if (operation(row.op)->usual_filter) row.k = (double)(1 + 2 * pick(seed, 10));
    row.median_ms = (double)(1 + pick(seed, 99999)) / 1000;
    row.gbps = problem_bytes(row_problem(&row)) / row.median_ms / 1e6;
    row.gflops = problem_flops(row_problem(&row)) / row.median_ms / 1e6;
    return row;
}

static char *file_of(const RowSet *set) {
    TextBuffer buffer;
    FILE *stream = text_open(&buffer);
    for (size_t i = 0; i <= set->rows.count; i++) {
        char *line = i ? results_line(&set->rows.items[i - 1]) : results_header();
        fputs(line, stream);
        free(line);
    }
    return text_close(&buffer);
}

static RowSet random_rows(unsigned seed, size_t count) {
    RowSet set = {0};
    while (set.rows.count < count) {
        const Row row = random_row(&seed, &set.strings);
        row_set_add(&set, &row);
    }
    return set;
}

TEST(what_is_written_reads_back_the_same) {
    for (unsigned seed = 1; seed <= 200; seed++) {
        RowSet written = random_rows(seed, 10), read = {0};
        Error error = {0};
        char *first = file_of(&written);
        if (!results_read("random", first, strlen(first), &read, &error)) fail_msg("seed %u: %s", seed, error.message);
        char *second = file_of(&read);
        assert_string_equal(first, second);
        free(first);
        free(second);
        row_set_free(&written);
        row_set_free(&read);
    }
}

// Only the last cell can be cut without a trace, so here it is empty.
TEST(a_file_cut_anywhere_gives_whole_rows_or_none) {
    RowSet written = random_rows(7, 2);
    const Column *last = &columns[column_count - 1];
    for (size_t i = 0; i < written.rows.count; i++) {
        if (last->type == COLUMN_TEXT) row_put_text(&written.rows.items[i], last, "");
        if (last->type == COLUMN_REAL || last->type == COLUMN_INTEGER)
            row_put_number(&written.rows.items[i], last, NAN);
    }
    char *whole = file_of(&written);
    size_t refused = 0;
    for (size_t size = 0; size <= strlen(whole); size++) {
        RowSet read = {0};
        const bool ok = results_read("cut", whole, size, &read, &(Error){0});
        char *again = file_of(&read);
        assert_memory_equal(again, whole, strlen(again));
        if (!ok) assert_int_equal(read.rows.count, 0);
        refused += !ok;
        free(again);
        row_set_free(&read);
    }
    assert_true(refused > strlen(whole) / 4);
    free(whole);
    row_set_free(&written);
}

TEST(a_line_past_the_limit_is_refused) {
    char *line = memset(allocate(CSV_RECORD_LIMIT + 1, 1), 'a', CSV_RECORD_LIMIT + 1);
    RowSet set = {0};
    Error error = {0};
    assert_false(results_read("long", line, CSV_RECORD_LIMIT + 1, &set, &error));
    assert_non_null(strstr(error.message, "long, line 1: the row is over the limit of 64 KiB"));
    free(line);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_read_in_every_locale),
        cmocka_unit_test(dates_and_doubtful_numbers_are_refused),
        cmocka_unit_test(what_is_written_reads_back_the_same),
        cmocka_unit_test(a_file_cut_anywhere_gives_whole_rows_or_none),
        cmocka_unit_test(a_line_past_the_limit_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
