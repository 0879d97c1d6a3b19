#include "bench/user/scan/name_index.h"

#include <string.h>

static int compare_entries(const void *left, const void *right) {
    const IndexEntry *a = left, *b = right;
    if (a->name->length != b->name->length) return a->name->length < b->name->length ? -1 : 1;
    const int order = memcmp(a->name->text, b->name->text, a->name->length);
    return order ? order : (a->position > b->position) - (a->position < b->position);
}

void name_index_sort(NameIndex *index) {
    if (index->count) qsort(index->items, index->count, sizeof *index->items, compare_entries);
}

static size_t lower_bound(const NameIndex *index, IndexEntry entry) {
    size_t low = 0, high = index->count;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (compare_entries(&index->items[middle], &entry) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

size_t name_index_find(const NameIndex *index, const Token *name, const IndexEntry **first) {
    const size_t begin = lower_bound(index, (IndexEntry){name, 0});
    *first = index->count ? index->items + begin : NULL;
    return lower_bound(index, (IndexEntry){name, (size_t)-1}) - begin;
}
