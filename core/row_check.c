#include "core/row_check.h"

#include <fnmatch.h>
#include <math.h>

#include "core/list.h"

static const char *const EMPTY = TR("this cell must not be empty: restore it from the original file");
static const char *const OUT_OF_RANGE = TR("the number is out of range: restore it from the original file");

// Counts fit a size_t, and no product or ratio of times and rates can overflow.
static const double LARGEST = 1e15, SMALLEST = 1e-15, SHORTEST_MS = 1e-9;

static RowFault check_ranges(const Row *row) {
    const struct {
        const char *column;
        double value;
    } cells[] = {{"m", row->m},
                 {"n", row->n},
                 {"k", row->k},
                 {"threads", row->threads},
                 {"median_ms", row->median_ms},
                 {"gflops", row->gflops},
                 {"gbps", row->gbps},
                 {"ci_low_ms", row->ci_low_ms},
                 {"ci_high_ms", row->ci_high_ms},
                 {"alloc_ms", row->alloc_ms},
                 {"upload_ms", row->upload_ms},
                 {"download_ms", row->download_ms},
                 {"total_ms", row->total_ms}};
    for (size_t i = 0; i < COUNT(cells); i++)
        if (cells[i].value > LARGEST || (cells[i].value > 0 && cells[i].value < SMALLEST))
            return (RowFault){cells[i].column, OUT_OF_RANGE};
    return (RowFault){0};
}

static RowFault check_shape(const Row *row) {
    const Operation *entry = operation(row->op);
    const struct {
        const char *column;
        double value;
        bool used;
    } extents[] = {
        {"m", row->m, entry->has_m}, {"n", row->n, true}, {"k", row->k, entry->has_k || entry->usual_filter}};
    Size size = {0};
    for (size_t i = 0; i < COUNT(extents); i++) {
        if (extents[i].used && isnan(extents[i].value)) return (RowFault){extents[i].column, EMPTY};
        if (extents[i].used != (extents[i].value >= 1)) return (RowFault){extents[i].column, OUT_OF_RANGE};
        if (extents[i].used) size.extents[size.count++] = (size_t)extents[i].value;
    }
    Shape shape;
    Error ignored = {0};
    return (RowFault){operation_shape(row->op, size, &shape, &ignored) ? NULL : "n", OUT_OF_RANGE};
}

// A spreadsheet that expects decimal commas can turn 12.3456 into 123456, or 1.5 into a date's serial number. The
// rate repeats the time, and so gives that away; rounding alone cannot move either by a factor of five.
static bool contradicts(double rate, double amount, const Row *row) {
    const double ratio = rate * row->median_ms * 1e6 / amount;
    return rate > 0 && (ratio > 5 || ratio < 0.2);
}

static RowFault check_time(const Row *row) {
    if (isnan(row->median_ms)) return (RowFault){"median_ms", EMPTY};
    if (row->median_ms < SHORTEST_MS)
        return (RowFault){"median_ms", TR("the time was rounded to nothing: save the file with more decimals")};
    if (contradicts(row->gflops, problem_flops(row_problem(row)), row))
        return (RowFault){"median_ms", TR("the time contradicts gflops, so one of them was changed: use the original "
                                          "file, or import it with a point as the decimal mark")};
    if (problem_flops(row_problem(row)) == 0 && contradicts(row->gbps, problem_bytes(row_problem(row)), row))
        return (RowFault){"median_ms", TR("the time contradicts gbps, so one of them was changed: use the original "
                                          "file, or import it with a point as the decimal mark")};
    return (RowFault){0};
}

RowFault row_check(const Row *row) {
    if (!row->kind) return (RowFault){"kind", EMPTY};
    if (!row->status) return (RowFault){"status", EMPTY};
    if (!row->device) return (RowFault){"device", EMPTY};
    if (!*row->variant) return (RowFault){"variant", EMPTY};
    if (*row->started_utc && fnmatch("[0-9][0-9][0-9][0-9]-[0-9][0-9]-[0-9][0-9]*", row->started_utc, 0) != 0)
        return (RowFault){"started_utc", TR("the order of day and month is uncertain: write 2026-01-31T12:00:00Z")};
    RowFault fault = check_ranges(row);
    if (fault.column || row->kind != KIND_POINT) return fault;
    if (!row->op) return (RowFault){"op", EMPTY};
    if (!row->type) return (RowFault){"type", EMPTY};
    fault = check_shape(row);
    return fault.column || row->status != STATUS_OK ? fault : check_time(row);
}
