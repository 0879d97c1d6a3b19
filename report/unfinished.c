#include "report/unfinished.h"

#include <stdlib.h>
#include <strings.h>

static int run_order(const void *left, const void *right) {
    return strcasecmp((*(const Row *const *)left)->run_id, (*(const Row *const *)right)->run_id);
}

void unfinished_add(Lines *lines, const Row *rows, size_t count, Language language) {
    const Row **sorted = allocate(count, sizeof(const Row *));
    for (size_t i = 0; i < count; i++) sorted[i] = &rows[i];
    qsort(sorted, count, sizeof(const Row *), run_order);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && run_order(&sorted[first], &sorted[end]) == 0) end++;
        const Row *row = sorted[first];
        if ((double)(end - first) < row->planned)
            lines_add(
                lines, language,
                TR("The run on %s of %s is unfinished, with %zu of %.0f rows: `gemmlab run --resume` adds the rest."),
                row->host, row->started_utc, end - first, row->planned);
    }
    free(sorted);
}
