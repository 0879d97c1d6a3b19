// The sizes inside a struct that holds a matrix. They follow from the operand that the struct is given, and their
// names.
#pragma once

#include "bench/user/user_kernel.h"

// Gives roles to the members. Two whose names say nothing are the rows and the columns, in that order unless they are
// `exchanged`. Returns whether there are such.
bool members_give_roles(const UserKernel *kernel, bool exchanged, Call *call);
