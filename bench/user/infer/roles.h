// What a function's parameters might mean. Types and names give the candidates and their order; behaviour chooses.
#pragma once

#include "bench/user/run.h"

typedef LIST(Call) Calls;

// Slots, in their order.
typedef struct {
    size_t items[GEMMLAB_SLOTS], count;
} Indices;

static inline Indices indices_of(Set slots) {
    Indices indices = {0};
    for (size_t i = 0; i < GEMMLAB_SLOTS; i++)
        if (slots & SET(i)) indices.items[indices.count++] = i;
    return indices;
}

// The roles that --args gives, or else every likely choice of the output and the scalars, with each size as n.
bool roles_first_guesses(const UserKernel *kernel, Calls *calls, Error *error);

// The slots that are taken for sizes, and may yet be any of them.
Set roles_size_slots(const UserKernel *kernel, const Call *call);

// Whether a slot's name says that it is a block's side, and nothing gives its value.
bool roles_is_tile(const UserKernel *kernel, size_t slot);

// Whether the size must be among the function's constants. It is if the function takes no size, or takes only the
// number of rows of arrays that have a fixed width.
bool roles_leave_size_fixed(const UserKernel *kernel, const Call *call);

// The call with its inputs the other way round.
Call roles_exchange_inputs(const UserKernel *kernel, Call call);

// As --args takes them.
String roles_text(const UserKernel *kernel, const Call *call);
