#include "bench/user/infer/sizes.h"

#include <string.h>

#include "bench/user/infer/members.h"
#include "bench/user/infer/names.h"
#include "bench/user/storage.h"

enum { MAX_SIZES = 6 };
typedef enum { SIZE_M, SIZE_N, SIZE_K, SIZE_COUNT } SizeName;

static const struct {
    const char *role, *words;
} size_names[SIZE_COUNT] = {{"m", "m " ROW_WORDS}, {"n", "n " COLUMN_WORDS}, {"k", "k p inner depth"}};

// Four sizes are the sides of both inputs, which share k. Any other order could pass only by chance, and might hide a
// fault. The exception is a parameter named as a stride.
static bool four_make_sense(const UserKernel *kernel, Indices slots, const SizeName *sizes) {
    size_t depths = 0;
    bool has_stride = false;
    for (size_t i = 0; i < slots.count; i++) {
        depths += sizes[i] == SIZE_K;
        has_stride |= name_has(&kernel->names[slots.items[i]], "stride ld pitch step");
    }
    return depths == 2 || has_stride;
}

// Six sizes are the sides of each matrix in turn, or three sizes and then the length of each matrix's rows.
static bool six_make_sense(const SizeName *sizes) {
    const Set a = SET(sizes[0]) | SET(sizes[1]), b = SET(sizes[2]) | SET(sizes[3]), c = SET(sizes[4]) | SET(sizes[5]);
    const bool sides = set_has_several(a) && set_has_several(b) && set_has_several(c) && a != b && b != c && a != c;
    size_t lengths[SIZE_COUNT] = {0};
    for (size_t i = 3; i < MAX_SIZES; i++) lengths[sizes[i]]++;
    const bool all_three = (a | SET(sizes[2])) == (SET(SIZE_M) | SET(SIZE_N) | SET(SIZE_K));
    return sides || (all_three && lengths[SIZE_K] == 1 && lengths[SIZE_N] == 2);
}

// Gives the sizes the `number`-th assignment of the operation's first `letters` names. Returns how many of the
// parameters' own names agree with it, or -1 if it makes no sense.
static int give_sizes(const UserKernel *kernel, Indices sizes, int letters, size_t number, Call *call) {
    SizeName given[MAX_SIZES];
    int agreeing = 0;
    Set used = 0;
    for (size_t i = sizes.count; i-- > 0; number /= letters) {
        given[i] = (SizeName)(number % letters);
        used |= SET(given[i]);
        agreeing += name_has(&kernel->names[sizes.items[i]], size_names[given[i]].words);
        call->roles[sizes.items[i]] = stringf("%s", size_names[given[i]].role);
    }
    const int wanted = (int)sizes.count < letters ? (int)sizes.count : letters;
    const bool sensible = __builtin_popcount(used) == wanted &&
                          (sizes.count < MAX_SIZES || letters < SIZE_COUNT || six_make_sense(given)) &&
                          (sizes.count != 4 || letters < SIZE_COUNT || four_make_sense(kernel, sizes, given));
    // Some of four or six sizes go unused, so behaviour cannot tell what they are. Most such functions have them in
    // this order.
    static const SizeName usual[MAX_SIZES] = {SIZE_M, SIZE_K, SIZE_K, SIZE_N, SIZE_M, SIZE_N};
    if ((sizes.count == 4 || sizes.count == MAX_SIZES) && memcmp(given, usual, sizes.count * sizeof *usual) == 0)
        return (int)sizes.count;
    return sensible ? agreeing : -1;
}

void sizes_guess(const UserKernel *kernel, const Call *call, Calls *calls) {
    const Indices sizes = indices_of(roles_size_slots(kernel, call));
    const int letters = size_count(kernel->op);
    Call exchanged = *call;
    if (members_give_roles(kernel, true, &exchanged)) APPEND(calls, *call), APPEND(calls, exchanged);
    if (calls->count > 0 || sizes.count < 2 || sizes.count > MAX_SIZES || letters == 1) return;
    size_t ways = 1;
    for (size_t i = 0; i < sizes.count; i++) ways *= letters;
    for (int agreeing = (int)sizes.count; agreeing >= 0; agreeing--) {
        for (size_t number = 0; number < ways; number++) {
            Call guess = *call;
            if (give_sizes(kernel, sizes, letters, number, &guess) == agreeing) APPEND(calls, guess);
        }
    }
}

// A size's name, if it has a side, and an operand where there are several matrices; or "".
static String named_size(const UserKernel *kernel, const String *name) {
    static const char *const operands[OPERAND_COUNT] = {"a 1 left lhs first", "b 2 right rhs second", "c 3 out result"};
    const bool rows = name_has(name, ROW_WORDS " r"), columns = name_has(name, COLUMN_WORDS);
    if (!operation(kernel->op)->has_k && rows != columns) return rows ? (String){"m"} : (String){"n"};
    for (Operand operand = 0; operand < OPERAND_COUNT; operand++) {
        const Sides sides = operand_sides(kernel->op, operand);
        const bool is_short_for_columns = operand != OPERAND_OUT && name_has(name, "c");
        if (name_has(name, operands[operand]) && (rows ? !columns : columns || is_short_for_columns))
            return rows ? sides.rows : sides.columns;
    }
    return (String){""};
}

bool sizes_by_name(const UserKernel *kernel, Call *call) {
    const Indices sizes = indices_of(roles_size_slots(kernel, call));
    for (size_t i = 0; i < sizes.count; i++) {
        call->roles[sizes.items[i]] = named_size(kernel, &kernel->names[sizes.items[i]]);
        if (!*call->roles[sizes.items[i]].text) return false;
    }
    return roles_mention(call, "m") && roles_mention(call, "n") &&
           (roles_mention(call, "k") || !operation(kernel->op)->has_k);
}
