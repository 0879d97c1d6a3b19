// The machine as `list` and `info` see it: every GPU and every library tried.
#pragma once

#include "bench/sweep/inventory.h"

// Starts both from nothing. Free them whether or not this succeeds.
bool full_inventory(Registry *registry, Inventory *machine, Error *error);
