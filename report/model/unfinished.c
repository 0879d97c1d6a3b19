#include "report/model/unfinished.h"

#include <math.h>
#include <strings.h>

#include "report/model/wording.h"

static int run_order(const void *left, const void *right) {
    return strcasecmp((*(const Row *const *)left)->run_id, (*(const Row *const *)right)->run_id);
}

// A run has one row for each point and GPU, so a second is a copy: the same file given twice, say.
static size_t count_distinct(const Row *const *rows, size_t count) {
    StringSet seen = {0};
    for (size_t i = 0; i < count; i++) string_set_take(&seen, row_key_in_run(rows[i]));
    const size_t distinct = seen.count;
    string_set_free(&seen);
    return distinct;
}

void unfinished_add(Lines *lines, StringSet *runs, const Row *rows, size_t count, Language language) {
    const Row **sorted = allocate(count, sizeof(const Row *));
    for (size_t i = 0; i < count; i++) sorted[i] = &rows[i];
    qsort(sorted, count, sizeof(const Row *), run_order);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && run_order(&sorted[first], &sorted[end]) == 0) end++;
        const Row *row = sorted[first]; // the last written, since a resumed run may plan more than it first did
        for (size_t i = first; i < end; i++)
            if (sorted[i] > row) row = sorted[i];
        const size_t written = count_distinct(sorted + first, end - first);
        if (isnan(row->planned) || (double)written >= row->planned) continue;
        lines_add(lines, language,
                  TR("The run on %s of %s is unfinished, with %zu of %.0f rows: `gemmlab run --resume` adds the rest."),
                  row->host, row->started_utc, written, row->planned);
        string_set_add(runs, row->run_id);
    }
    free(sorted);
}
