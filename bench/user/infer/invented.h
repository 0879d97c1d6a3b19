// A function is never called wrong because of a value that we made up. Other values are tried, and then the user is
// asked.
#pragma once

#include "bench/user/user_kernel.h"

// Moves on to the next values for a template that compile. Returns false if there are none.
bool invented_try_next(UserKernel *kernel);

// For a call that is not right. Fails, naming the option, if something that we invented may be why.
bool invented_rule_out(const UserKernel *kernel, const Call *call, Error *error);
