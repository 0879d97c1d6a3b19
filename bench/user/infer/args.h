// The option --args, which gives each parameter its role.
#pragma once

#include "bench/user/user_kernel.h"

// Fills in the call's roles. It fails if they do not suit the function or the operation.
bool args_read(const UserKernel *kernel, Call *call, Error *error);
