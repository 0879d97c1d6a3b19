// The points of a sweep, in the order in which they run.
#pragma once

#include "bench/sweep/inventory.h"
#include "bench/sweep/user_variants.h"

enum { POINT_LIMIT = 100000 };

typedef LIST(Point) Plan;

// Crosses the preset with the filters, for what can run on the machine, and puts each device's ceilings before its
// points. Free `items` afterwards.
bool plan_make(Plan *plan, const Settings *settings, const Registry *registry, const UserVariants *users,
               const Inventory *machine, Error *error);
