// What reading a function's text tells of it, before it is compiled.
#pragma once

#include "bench/user/user_kernel.h"

// Fills in `names`, `parameters`, `slots` and `has_fixed_rows`.
void facts_find_slots(Subject *subject);

// Fills in `any_type` and `template_values`.
void facts_find_template(Subject *subject);

// Fills in `constants` and `named_constants`, once the template is known.
void facts_find_constants(Subject *subject);
