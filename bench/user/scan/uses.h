// What a function does with a name, as far as its text shows.
#pragma once

#include "bench/user/scan/outline.h"

// Whether it may change a variable that none of its parameters hides.
bool function_writes(const Item *function, const Token *name);

// Whether a parameter is used for more than being passed on to functions of the file that ignore it.
bool parameter_matters(const Outline *outline, const Item *function, size_t index);

// Whether it assigns to an element of an array, as in `c[i] += x`.
bool function_stores_to(const Item *function, const Token *array);
