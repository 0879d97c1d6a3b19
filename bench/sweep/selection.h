// Which variants a set of filters selects, and whether the filters make sense together.
#pragma once

#include "bench/worker/protocol/registry.h"
#include "core/filters.h"

bool selection_allows(const Filters *filters, const Variant *variant);

// Refuses an unknown variant, a name that nothing else in the filters goes with, and an ambiguous block.
// It needs no machine, so it comes before any work.
bool selection_check(const Filters *filters, const Registry *registry, Error *error);
