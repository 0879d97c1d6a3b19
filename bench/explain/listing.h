// The source, with what each line's accesses cost beside it.
#pragma once

#include "bench/explain/explanation.h"

void print_listing(const Explanation *explanation);

// As in A or `tile`; or "buffer 2", in the order of allocation.
String array_name(const Explanation *explanation, const AccessProfile *access);
