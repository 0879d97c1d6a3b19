#include "sim/instructions/table.h"

#include <string.h>

#include "sim/instructions/float.h"

static const Form *const groups[] = {integer_forms, float_forms,      half_forms,       conversion_forms,
                                     memory_forms,  atomic_forms,     async_copy_forms, control_forms,
                                     call_forms,    collective_forms, matrix_forms};

// The place of a word among words with spaces between them, or -1.
static int place_among(const char *word, const char *words) {
    for (int place = 0; *words; place++) {
        const size_t length = strcspn(words, " ");
        if (length == strlen(word) && strncmp(word, words, length) == 0) return place;
        words += length + (words[length] != '\0');
    }
    return -1;
}

static bool is_among(const char *word, const char *words) { return place_among(word, words) >= 0; }

static bool take_comparison(const char *word, Instruction *in) {
    const int ordered = place_among(word, "- lt eq le gt ne ge num nan ltu equ leu gtu neu geu"); // by their bits
    const int unsigned_only = place_among(word, "- lo - ls hi - hs"), logic = place_among(word, "- and or xor");
    if (ordered > 0 || unsigned_only > 0) in->comparison = (Comparison)(ordered > 0 ? ordered : unsigned_only);
    if (logic > 0) in->logic = (Logic)logic;
    return ordered > 0 || unsigned_only > 0 || logic > 0;
}

static bool take_rounding(const char *word, Instruction *in) {
    const int to_float = place_among(word, "rn rz rm rp rna"), to_integer = place_among(word, "rni rzi rmi rpi");
    if (to_float >= 0 || to_integer >= 0) in->rounding = (Rounding)(to_float >= 0 ? to_float : to_integer);
    in->to_integer |= to_integer >= 0;
    return to_float >= 0 || to_integer >= 0;
}

static bool take_type(const char *word, Instruction *in) {
    size_t place = 0;
    while (place < COUNT(in->types) && in->types[place]) place++;
    return place < COUNT(in->types) && (in->types[place] = ptx_type_named(word));
}

// As in m16n8k16, or m8n8.
static bool take_shape(const char *word, Instruction *in) {
    unsigned *const sides[] = {&in->m, &in->n, &in->k};
    for (size_t i = 0; i < COUNT(sides) && word[0] == "mnk"[i] && strspn(word + 1, "123456789") > 0; i++) {
        char *end = NULL;
        *sides[i] = strtoul(word + 1, &end, 10) % 256;
        word = end;
    }
    return *word == '\0';
}

static bool take_flag(const char *word, const char *words, bool *flag) {
    *flag |= is_among(word, words);
    return is_among(word, words);
}

// These change nothing that is simulated, or repeat what the operands say.
static bool is_hint(const char *word) {
    return is_among(word,
                    "v2 v4 x1 x2 x4 row aligned approx full noftz weak nc ca cg cs cv lu wb wt cta gl gpu sys sc") ||
           strncmp(word, "L1", 2) == 0 || (strncmp(word, "L2", 2) == 0 && !strstr(word, "cache_hint"));
}

static bool take_modifier(const char *name, const char *word, Instruction *in) {
    const Space space = ptx_space_named(word);
    if (space) in->space = space;
    take_flag(word, "release acq_rel", &in->releases);
    return space || take_type(word, in) || take_rounding(word, in) || take_shape(word, in) || is_hint(word) ||
           (is_among(name, "set setp") && take_comparison(word, in)) ||
           (is_among(name, "bra brx.idx call ret") && is_among(word, "uni")) || take_flag(word, "ftz", &in->flushes) ||
           take_flag(word, "sat", &in->saturates) || take_flag(word, "col", &in->is_column_major) ||
           take_flag(word, "volatile relaxed acquire release acq_rel", &in->is_volatile);
}

const Form *form_find(Instruction *in) {
    char words[128], name[sizeof words + sizeof ".sat"] = "", *rest = NULL;
    if (snprintf(words, sizeof words, "%s", in->opcode) >= (int)sizeof words) return NULL;
    for (const char *word = strtok_r(words, ".", &rest); word; word = strtok_r(NULL, ".", &rest))
        if (!*name || !take_modifier(name, word, in)) append_text(name, sizeof name, "%s%s", *name ? "." : "", word);
    if (in->saturates && !ptx_is_float(in->types[0]) && !in->types[1]) append_text(name, sizeof name, ".sat");
    for (size_t i = 0; i < COUNT(groups); i++)
        for (const Form *form = groups[i]; form->name; form++)
            if ((form->by_type[in->types[0]] || form->compute || form->execute) && strcmp(form->name, name) == 0)
                return form;
    return NULL;
}

static void unsupported(Launch *launch, Warp *warp, const Instruction *in, Lanes lanes) {
    (void)warp, (void)lanes;
    launch_unsupported(launch, in->opcode);
}

void form_apply(const Form *form, Instruction *in) {
    if (!form || (form->accepts && !form->accepts(in))) {
        in->execute = unsupported;
        return;
    }
    const PtxType type = in->types[0];
    in->compute = form->by_type[type] ? form->by_type[type] : form->compute;
    in->execute = form->execute;
    in->dependence = form->dependence;
    if (form->by_type[type] && (type == PTX_F32 || type == PTX_F64) && (in->rounding || in->flushes || in->saturates)) {
        in->plain = in->compute;
        in->compute = compute_with_modifiers;
    }
}
