// Which of a function's sizes is m, which n and which k.
#pragma once

#include "bench/user/infer/roles.h"

// Adds every way to make the call's sizes m, n and k, the likeliest first. It adds none if there is only one size.
void sizes_guess(const UserKernel *kernel, const Call *call, Calls *calls);

// Gives the sizes of a product the roles that names like `rowsA` and `c2` spell out. Returns false unless all do.
bool sizes_by_name(const UserKernel *kernel, Call *call);
