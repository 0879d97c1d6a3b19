// What reading a function's text tells of it, before it is compiled.
#pragma once

#include "bench/user/user_kernel.h"

// Fills in `names`, `parameters`, `slots` and `has_fixed_rows`.
void parameters_find_slots(UserKernel *kernel);

// Fills in `any_type` and `template_values`.
void parameters_find_template(UserKernel *kernel);

// Fills in `constants` and `named_constants`, once the template is known.
void parameters_find_constants(UserKernel *kernel);
