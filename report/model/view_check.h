// Whether the rows hold what the user asked to see.
#pragma once

#include "report/model/fleet.h"

// Fails if the fleet's view names a variant that no row has, or leaves no point to show. Warns of each size, block
// and thread count that matches no row.
bool view_check(const Fleet *fleet, Error *error);
