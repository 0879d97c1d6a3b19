// What the study says of gemmlab's own variants.
#pragma once

#include "report/model/fleet.h"

// What it is, such as "the textbook loop, on one thread".
String variant_description(const Machine *machine, const RowPoint *point, Language language);

// Why it is faster than the step before it, as a clause; or "".
const char *variant_gain(const RowPoint *point, Language language);
