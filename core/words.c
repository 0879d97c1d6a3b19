#include "core/words.h"

#include <strings.h>

#include "core/list.h"

#define WORDS(count, ...)                                                                                              \
    { (const char *const[count]){"", __VA_ARGS__}, count }
#define TYPE_NAME(ID, name, ...) #name,

static const char *const op_names[OP_COUNT] = {
    "",
#define OPERATION(ID, file, name) name,
#include "core/operations.def"
};

const Words op_words = {op_names, OP_COUNT};
const Words type_words = WORDS(TYPE_COUNT, GEMMLAB_TYPES(TYPE_NAME, ));
const Words cache_words = WORDS(CACHE_COUNT, "cold", "warm");
const Words memory_words = WORDS(MEMORY_COUNT, "pageable", "pinned");
const Words device_words = WORDS(DEVICE_COUNT, "cpu", "gpu");
const Words unit_words = WORDS(UNIT_COUNT, "fma", "tensor", "split");
const Words kind_words = WORDS(KIND_COUNT, "point", "ceiling");
const Words status_words = WORDS(STATUS_COUNT, "ok", "wrong", "crashed", "timeout", "skipped");

int word_find(const Words *words, const char *name) {
    for (int value = 0; value < words->count; value++)
        if (strcasecmp(words->names[value], name) == 0) return value;
    return -1;
}

String words_join(const Words *words, Set set, const char *separator) {
    String list = {""};
    for (int value = 1; value < words->count; value++)
        if (set & SET(value)) string_join(&list, separator, words->names[value]);
    return list;
}

bool status_is_finding(Status status) {
    return status == STATUS_WRONG || status == STATUS_CRASHED || status == STATUS_TIMEOUT;
}
