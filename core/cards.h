// What a GPU has, where CUDA's attributes do not tell.
#pragma once

#include "core/words.h"

// Whether it has tensor cores that serve the type. `name` is CUDA's, and a capability of 8.6 is 86. Some cards that
// have none accept their instructions all the same, and run them on the ordinary units.
bool card_has_tensor_cores(const char *name, int capability, Type type);
