#include "bench/user/infer/members.h"

#include <string.h>

#include "bench/user/infer/names.h"
#include "bench/user/storage.h"

#define STRIDE_WORDS "stride ld lda pitch step leading"

typedef enum { MEANS_NOTHING, MEANS_ROWS, MEANS_COLUMNS, MEANS_STRIDE, MEANS_ELEMENTS, MEANS_SIDE } Meaning;

static bool is_size_in(const UserKernel *kernel, size_t parameter, size_t slot) {
    const Slot *place = &kernel->places.items[slot];
    return place->kind == SLOT_MEMBER && place->parameter == parameter &&
           kernel->signature.slots[slot].kind == GEMMLAB_INTEGER;
}

static Meaning named_meaning(const Slot *place) {
    const String name = token_string(place->member);
    if (place->is_sole) return MEANS_SIDE;
    if (name_has(&name, STRIDE_WORDS)) return MEANS_STRIDE;
    if (name_has(&name, ROW_WORDS)) return MEANS_ROWS;
    if (name_has(&name, COLUMN_WORDS)) return MEANS_COLUMNS;
    return name_has(&name, COUNT_WORDS) && !name_has(&name, "1 2 x y") ? MEANS_ELEMENTS : MEANS_NOTHING;
}

// The sides that no name claims go to the members that are left. Returns whether both did.
static bool find_meanings(const UserKernel *kernel, size_t parameter, bool exchanged, Meaning *meanings) {
    Set claimed = 0;
    size_t unnamed = 0;
    for (size_t i = 0; i < kernel->slots; i++)
        if (is_size_in(kernel, parameter, i)) claimed |= SET(meanings[i] = named_meaning(&kernel->places.items[i]));
    const Meaning sides[] = {exchanged ? MEANS_COLUMNS : MEANS_ROWS, exchanged ? MEANS_ROWS : MEANS_COLUMNS};
    for (size_t side = 0; side < COUNT(sides); side++) {
        size_t i = 0;
        while (i < kernel->slots && !(is_size_in(kernel, parameter, i) && meanings[i] == MEANS_NOTHING)) i++;
        if (i < kernel->slots && !(claimed & SET(sides[side]))) meanings[i] = sides[side], unnamed++;
    }
    // Where `size` is the only one that the code uses, it is the side.
    for (size_t i = 0; i < kernel->slots && !unnamed && claimed == SET(MEANS_ELEMENTS); i++)
        if (is_size_in(kernel, parameter, i)) meanings[i] = MEANS_SIDE;
    return unnamed > 0 && !(claimed & (SET(MEANS_ROWS) | SET(MEANS_COLUMNS)));
}

static String role_for(const UserKernel *kernel, const Call *call, size_t slot, Meaning meaning, Operand operand) {
    const Sides sides = operand_sides(kernel->op, operand);
    const String stride = (call->column_major & SET(operand)) && !sides.is_vector ? sides.rows : sides.columns;
    const bool in_bytes = name_has(&kernel->names[slot], "pitch") && string_set_has(&kernel->needs.names, "char");
    switch (meaning) {
    case MEANS_SIDE:
    case MEANS_ROWS: return sides.rows;
    case MEANS_COLUMNS: return sides.columns;
    case MEANS_STRIDE: return in_bytes ? stringf("%s*%zu", stride.text, type_size(kernel->type)) : stride;
    case MEANS_ELEMENTS: return sides.elements;
    default: return (String){""};
    }
}

bool members_give_roles(const UserKernel *kernel, bool exchanged, Call *call) {
    Meaning meanings[GEMMLAB_SLOTS] = {0};
    bool unclear = false, square = false;
    for (size_t parameter = 0; parameter < kernel->parameters; parameter++)
        unclear |= find_meanings(kernel, parameter, exchanged, meanings);
    for (size_t i = 0; i < kernel->slots; i++) {
        const Slot *place = &kernel->places.items[i];
        const Operand operand = role_storage_operand(kernel->op, call->roles[place->parameter].text);
        if (place->kind != SLOT_MEMBER || operand == OPERAND_COUNT || kernel_has_given_role(kernel, i)) continue;
        call->roles[i] = role_for(kernel, call, i, meanings[i], operand);
        if (meanings[i] == MEANS_NOTHING) call->invented |= SET(i);
        square |= meanings[i] == MEANS_SIDE && !operand_sides(kernel->op, operand).is_vector;
    }
    // A matrix with one size is square by design.
    for (size_t i = 0; i < kernel->slots && square; i++)
        for (char *letter = call->roles[i].text; meanings[i] && (letter = strpbrk(letter, "mk"));) *letter = 'n';
    return unclear;
}
