// The program's side of OpenACC, whose code is in a module that may be missing.
#pragma once

#include "core/variant.h"

// The OpenACC variants, ending with one that has no family. They are the same ones with the module and without.
const Variant *acc_variants(void);

// The module's file, or NULL. It lies beside the program, as in a build folder, or else where `meson install` puts it.
// The caller frees the path.
char *acc_module_path(void);

// Says why the module cannot be loaded. That takes no GPU, so a build can be checked on a machine without one.
bool acc_check_module(Error *error);
