#include "core/filters.h"

#include <string.h>

#include "core/operation.h"

const char *axis_name(Axis axis) {
    static const char *const names[AXIS_COUNT] = {"op",    "type",    "variant", "size",
                                                  "block", "threads", "cache",   "memory"};
    return names[axis];
}

static bool add_word(Set *set, const Words *words, Axis axis, const char *item, Error *error) {
    const int value = word_find(words, item);
    if (value <= 0)
        return fail(error, EXIT_USAGE, "--%s has no '%s': choose from %s", axis_name(axis), item,
                    words_join(words, ~0u, ", ").text);
    *set |= SET(value);
    return true;
}

static bool add_size(Filters *filters, Size size, Error *error) {
    if (filters->sizes.count == FILTER_LIMIT)
        return fail(error, EXIT_USAGE, "--size lists over %d sizes: use a larger step", FILTER_LIMIT);
    APPEND(&filters->sizes, size);
    return true;
}

static bool parse_extent(const char *text, size_t *extent) {
    Size size;
    if (!text || !size_parse(text, &size) || size.count != 1) return false;
    *extent = size.extents[0];
    return true;
}

// FIRST:LAST:xFACTOR or FIRST:LAST:+STEP
static bool add_range(Filters *filters, const char *item, Error *error) {
    char *copy = new_string("%s", item), *rest = copy;
    size_t first = 0, last = 0, step = 0;
    bool valid = parse_extent(strsep(&rest, ":"), &first) && parse_extent(strsep(&rest, ":"), &last) && rest;
    const bool multiply = valid && *rest == 'x';
    valid = valid && (multiply || *rest == '+') && parse_extent(rest + 1, &step);
    free(copy);
    if (!valid || first > last || (multiply && step < 2))
        return fail(error, EXIT_USAGE,
                    "'%s' is not a range of sizes: write it upwards, as 256:4096:x2 or 100:2000:+100", item);

    for (size_t extent = first;; extent = multiply ? extent * step : extent + step) {
        if (!add_size(filters, (Size){{extent}, 1}, error)) return false;
        if (multiply ? extent > last / step : extent + step > last) return true;
    }
}

static bool add_sizes(Filters *filters, const char *item, Error *error) {
    if (strchr(item, ':')) return add_range(filters, item, error);
    Size size;
    if (!size_parse(item, &size))
        return fail(error, EXIT_USAGE,
                    "'%s' is not a size: write N, MxN or MxNxK with numbers from 1 and of at most 15 digits, or a "
                    "range such as 256:4096:x2",
                    item);
    return add_size(filters, size, error);
}

static bool add_block(Filters *filters, const char *item, Error *error) {
    Block block;
    if (!block_parse(item, &block))
        return fail(error, EXIT_USAGE, "'%s' is not a block: write XxY or X with numbers from 1, as in 16x16 or 256",
                    item);
    if (!filters->bare_block && item[strspn(item, "0123456789")] == '\0') filters->bare_block = block.x;
    APPEND(&filters->blocks, block);
    return true;
}

static bool add_threads(Filters *filters, const char *item, Error *error) {
    uint64_t threads = 0;
    if (!parse_whole(item, THREAD_LIMIT, &threads) || threads == 0)
        return fail(error, EXIT_USAGE, "'%s' is not a number of CPU threads: give 1 to %d", item, THREAD_LIMIT);
    APPEND(&filters->threads, (int)threads);
    return true;
}

static bool add_item(Filters *filters, Axis axis, const char *item, Error *error) {
    switch (axis) {
    case AXIS_OP: return add_word(&filters->ops, &op_words, axis, item, error);
    case AXIS_TYPE: return add_word(&filters->types, &type_words, axis, item, error);
    case AXIS_CACHE: return add_word(&filters->caches, &cache_words, axis, item, error);
    case AXIS_MEMORY: return add_word(&filters->memories, &memory_words, axis, item, error);
    case AXIS_SIZE: return add_sizes(filters, item, error);
    case AXIS_BLOCK: return add_block(filters, item, error);
    case AXIS_THREADS: return add_threads(filters, item, error);
    default: APPEND(&filters->variants, new_string("%s", item)); return true;
    }
}

static char *trim(char *text) {
    text += strspn(text, " ");
    for (size_t length = strlen(text); length > 0 && text[length - 1] == ' '; length--) text[length - 1] = '\0';
    return text;
}

static void remember(char **typed, const char *item) {
    char *before = *typed;
    *typed = before ? new_string("%s,%s", before, item) : new_string("%s", item);
    free(before);
}

bool filters_add(Filters *filters, Axis axis, const char *list, Error *error) {
    char *copy = new_string("%s", list);
    bool ok = true;
    for (char *rest = copy; ok && rest;) {
        const char *item = trim(strsep(&rest, ","));
        ok = *item ? add_item(filters, axis, item, error)
                   : fail(error, EXIT_USAGE, "--%s '%s' has an empty item: put one comma between items, and no space",
                          axis_name(axis), list);
        if (ok) remember(&filters->typed[axis], item);
    }
    free(copy);
    return ok;
}

Set filters_ops(const Filters *filters) {
    if (filters->ops) return filters->ops;
    return filters->sizes.count ? SET(OP_GEMM) : SET(OP_COUNT) - SET(OP_GEMM);
}

bool filters_check(const Filters *filters, Error *error) {
    Shape shape;
    for (Op op = OP_GEMM; op < OP_COUNT; op++)
        for (size_t i = 0; i < filters->sizes.count && (filters_ops(filters) & SET(op)); i++)
            if (!operation_shape(op, filters->sizes.items[i], &shape, error)) return false;
    return true;
}

void filters_free(Filters *filters) {
    for (int axis = 0; axis < AXIS_COUNT; axis++) free(filters->typed[axis]);
    lines_free(&filters->variants);
    free(filters->sizes.items);
    free(filters->blocks.items);
    free(filters->threads.items);
    *filters = (Filters){0};
}
