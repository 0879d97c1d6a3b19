#include "core/string_set.h"

#include <string.h>

#include "core/hash.h"
#include "core/list.h"

// The slot that holds `text`, or the empty one where it belongs. The table is never over half full.
static char **find_slot(const StringSet *set, const char *text) {
    size_t index = mix(hash_text(text), 0) % set->capacity;
    while (set->slots[index] && strcmp(set->slots[index], text) != 0) index = (index + 1) % set->capacity;
    return &set->slots[index];
}

static void grow(StringSet *set) {
    const StringSet old = *set;
    set->capacity = old.capacity ? 2 * old.capacity : 64;
    set->slots = allocate(set->capacity, sizeof *set->slots);
    set->numbers = allocate(set->capacity, sizeof *set->numbers);
    for (size_t i = 0; i < old.capacity; i++) {
        if (!old.slots[i]) continue;
        char **slot = find_slot(set, old.slots[i]);
        *slot = old.slots[i];
        set->numbers[slot - set->slots] = old.numbers[i];
    }
    free(old.slots);
    free(old.numbers);
}

const char *string_set_add(StringSet *set, const char *text) {
    if (2 * set->count >= set->capacity) grow(set);
    char **slot = find_slot(set, text);
    if (!*slot) {
        *slot = new_string("%s", text);
        set->count++;
    }
    return *slot;
}

const char *string_set_take(StringSet *set, char *text) {
    const char *kept = string_set_add(set, text);
    free(text);
    return kept;
}

bool string_set_has(const StringSet *set, const char *text) { return set->capacity && *find_slot(set, text); }

size_t *string_set_number(StringSet *set, const char *text) {
    string_set_add(set, text);
    return &set->numbers[find_slot(set, text) - set->slots];
}

size_t string_set_find(const StringSet *set, const char *text) {
    return set->capacity ? set->numbers[find_slot(set, text) - set->slots] : 0;
}

void string_set_free(StringSet *set) {
    for (size_t i = 0; i < set->capacity; i++) free(set->slots[i]);
    free(set->slots);
    free(set->numbers);
    *set = (StringSet){0};
}
