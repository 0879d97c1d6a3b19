// The program's side of OpenACC, whose code is in a module that may be missing.
#pragma once

#include "core/variant.h"

// The OpenACC variants, ending with one that has no family. They are the same ones with the module and without.
const Variant *acc_variants(void);

// Says why the module cannot be loaded. That takes no GPU, so a build can be checked on a machine without one.
bool acc_check_module(Error *error);
