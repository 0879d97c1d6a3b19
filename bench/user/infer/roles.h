// What a function's parameters might mean. Types and names give the candidates and their order; behaviour chooses.
#pragma once

#include "bench/user/run.h"

typedef LIST(Call) Calls;

// The roles that --args gives, or else every likely choice of the output and the scalars, with each size as n.
bool roles_first_guesses(const UserKernel *kernel, Calls *calls, Error *error);

// The slots that are taken for sizes, and may yet be any of them.
Set roles_size_slots(const UserKernel *kernel, const Call *call);

// Whether a slot's name says that it is a block's side, and nothing gives its value.
bool roles_is_tile(const UserKernel *kernel, size_t slot);

// Whether the size must be among the function's constants. It is if the function takes no size, or takes only the
// number of rows of arrays that have a fixed width.
bool roles_leave_size_fixed(const UserKernel *kernel, const Call *call);

// Adds every way to make the call's sizes m, n and k, the likeliest first. It adds none if there is only one size.
void roles_size_guesses(const UserKernel *kernel, const Call *call, Calls *calls);

// Gives the sizes of a product the roles that names like `rowsA` and `c2` spell out. Returns false unless all do.
bool roles_name_sizes(const UserKernel *kernel, Call *call);

// The call with its inputs the other way round.
Call roles_exchange_inputs(const UserKernel *kernel, Call call);

// As --args takes them.
String roles_text(const UserKernel *kernel, const Call *call);
