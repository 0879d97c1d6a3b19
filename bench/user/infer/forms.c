#include "bench/user/infer/forms.h"

#include <string.h>

#include "bench/user/infer/names.h"
#include "bench/user/storage.h"

enum { WIDEST_FILTER = 31, NARROW_FILTER = 3 };

// The matrix form comes first, since under a grid of n threads a function for n×n elements would pass as a vector's
// too.
static void add_shapes(const UserKernel *kernel, Call call, Calls *forms) {
    bool has_rows = kernel->traits.thread_y || kernel->traits.block_y || roles_mention(&call, "m");
    for (size_t i = 0; i < kernel->slots; i++)
        has_rows |= kernel->signature.slots[i].width || kernel->signature.slots[i].kind == GEMMLAB_ROWS;
    if (has_rows || !call.asked_sizes) APPEND(forms, call);
    if (has_rows || set_has_several(roles_size_slots(kernel, &call))) return;
    call.is_flat = true;
    call.widest = 0;
    APPEND(forms, call);
}

static void add_sums(const UserKernel *kernel, Call call, Calls *forms) {
    APPEND(forms, call);
    call.has_partial_sums = true;
    if (kernel->function->is_global && kernel->traits.block_index) APPEND(forms, call);
}

// The widths that a filter's variable, or the code's constants as widths or as radii, could mean.
static Set likely_widths(const UserKernel *kernel, const Call *call) {
    Set widths = SET(NARROW_FILTER) | SET(operation(kernel->op)->usual_filter);
    for (size_t i = 0; i < kernel->slots; i++) {
        const size_t side = storage_widest(kernel->signature.slots[i]);
        if (role_operand(kernel->op, call->roles[i].text) == OPERAND_SECOND && side % 2 && side <= WIDEST_FILTER)
            widths |= SET(side);
    }
    FOR_EACH (constant, &kernel->constants) {
        if (*constant % 2 && *constant <= WIDEST_FILTER) widths |= SET(*constant);
        if (*constant <= NARROW_FILTER + 1 || (*constant <= WIDEST_FILTER / 2 && *constant % 2))
            widths |= SET(2 * *constant + 1);
    }
    return widths;
}

static void add_widths(const UserKernel *kernel, Call call, Calls *forms) {
    const bool is_told = roles_mention(&call, "k");
    if (is_told) APPEND(forms, call);
    for (Set widths = is_told && !kernel->traits.static_shared ? 0 : likely_widths(kernel, &call); widths;
         widths &= widths - 1) {
        call.fixed.filter = (size_t)__builtin_ctz(widths);
        APPEND(forms, call);
    }
}

static void add_filters(const UserKernel *kernel, Call call, Calls *forms) {
    Call by_radius = call;
    bool is_named_radius = false;
    for (size_t i = 0; i < kernel->slots; i++) {
        if (strcmp(call.roles[i].text, "k") != 0 || kernel_has_given_role(kernel, i)) continue;
        by_radius.roles[i] = (String){RADIUS_ROLE};
        is_named_radius |= name_has(&kernel->names[i], RADIUS_WORDS);
    }
    add_widths(kernel, is_named_radius ? by_radius : call, forms);
    if (roles_mention(&call, "k") && !kernel->file->args) add_widths(kernel, is_named_radius ? call : by_radius, forms);
}

void forms_expand(const UserKernel *kernel, Calls *calls) {
    const Operation *entry = operation(kernel->op);
    Calls forms = {0};
    FOR_EACH (call, calls) {
        if (entry->is_elementwise)
            add_shapes(kernel, *call, &forms);
        else if (entry->usual_filter)
            add_filters(kernel, *call, &forms);
        else if (operation_is_reduction(kernel->op))
            add_sums(kernel, *call, &forms);
        else
            APPEND(&forms, *call);
    }
    free(calls->items);
    *calls = forms;
}

bool forms_confirm_filter(UserKernel *kernel, Call *call, Error *error) {
    const size_t usual = operation(kernel->op)->usual_filter;
    if (!usual || call->fixed.filter || !kernel->traits.static_shared) return true;
    Call narrow = *call;
    Score score = {0};
    narrow.fixed.filter = NARROW_FILTER;
    if (!search_score(&(Search){kernel}, &narrow, TRIAL_SQUARE, &score, error)) return false;
    if (score.grade < GRADE_PASSED) call->fixed.filter = usual;
    return true;
}
