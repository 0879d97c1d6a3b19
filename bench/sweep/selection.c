#include "bench/sweep/selection.h"

#include <math.h>
#include <strings.h>

#include "core/operation.h"
#include "core/string_set.h"

static bool is_named(const Variant *variant, const char *name) { return strcasecmp(variant->family->name, name) == 0; }

bool selection_allows(const Filters *filters, const Variant *variant) {
    bool named = filters->variants.count == 0 || variant->family->is_guest;
    for (size_t i = 0; i < filters->variants.count; i++) named = named || is_named(variant, filters->variants.items[i]);
    return named && (filters_ops(filters) & SET(variant->op)) && (!filters->types || (filters->types & variant->types));
}

static bool refuse_unknown(const char *name, const Registry *registry, Error *error) {
    String names = {""};
    StringSet listed = {0};
    FOR_EACH (variant, registry) {
        const char *known = variant->family->name;
        if (!string_set_has(&listed, known)) string_join(&names, ", ", known);
        string_set_add(&listed, known);
    }
    string_set_free(&listed);
    return fail(error, EXIT_USAGE, "--%s has no '%s': choose from %s", "variant", name, names.text);
}

// Where the operation suits the variant, only the types of that operation are offered.
static bool check_variant(const Filters *filters, const Registry *registry, const char *name, Error *error) {
    Set ops = 0, types = 0, chosen_ops = 0, chosen_types = 0;
    FOR_EACH (variant, registry) {
        if (!is_named(variant, name)) continue;
        if (selection_allows(filters, variant)) return true;
        ops |= SET(variant->op);
        types |= variant->types;
        if (!(filters_ops(filters) & SET(variant->op))) continue;
        chosen_ops |= SET(variant->op);
        chosen_types |= variant->types;
    }
    if (!ops) return refuse_unknown(name, registry, error);
    if (chosen_ops && chosen_ops != ops)
        return fail(error, EXIT_USAGE, "in %s, %s takes only %s: change --op or --type (see `gemmlab list`)",
                    words_join(&op_words, chosen_ops, ", ").text, name,
                    words_join(&type_words, chosen_types, ", ").text);
    return fail(error, EXIT_USAGE, "%s is for %s in %s: change --op or --type to suit it (see `gemmlab list`)", name,
                words_join(&op_words, ops, ", ").text, words_join(&type_words, types, ", ").text);
}

// Someone who types 16 for gemm may mean 16x16, which is many times faster than 16x1.
static bool refuse_bare_block(unsigned x, Op op, Error *error) {
    const unsigned side = x <= 32 ? x : (unsigned)fmin(32, sqrt(x));
    return fail(error, EXIT_USAGE,
                "a %s block has two sides: write --block %ux%u or --block %ux1, or choose another --op",
                word_name(&op_words, op), side, side, x);
}

bool selection_check(const Filters *filters, const Registry *registry, Error *error) {
    for (size_t i = 0; i < filters->variants.count; i++)
        if (!check_variant(filters, registry, filters->variants.items[i], error)) return false;

    Set ops = 0, types = 0;
    FOR_EACH (variant, registry) {
        if (!selection_allows(filters, variant)) continue;
        ops |= SET(variant->op);
        types |= variant->types;
        if (filters->bare_block && variant->family->knob == KNOB_BLOCK && !variant->family->is_guest &&
            operation(variant->op)->block_is_2d)
            return refuse_bare_block(filters->bare_block, variant->op, error);
    }
    if ((filters->types & ~types) || (filters->ops & ~ops)) {
        const String unmet = filters->types & ~types ? words_join(&type_words, filters->types & ~types, ", ")
                                                     : words_join(&op_words, filters->ops & ~ops, ", ");
        return fail(error, EXIT_USAGE, "nothing in the other filters goes with %s: `gemmlab list` shows what does",
                    unmet.text);
    }
    return true;
}
