// The forms that courses give an operation, which the roles of its parameters do not show: a vector or a matrix, one
// sum or a partial sum for each block, and a filter's width as an argument, as a radius or as a constant.
#pragma once

#include "bench/user/infer/search.h"

// Replaces each call with its forms, the likeliest first.
void forms_expand(const UserKernel *kernel, Calls *calls);

// A function that is told the filter's width may have tiles that suit one width alone. This fixes the call to that.
bool forms_confirm_filter(UserKernel *kernel, Call *call, Error *error);
