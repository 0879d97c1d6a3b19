// Sorts the failing cases by how they depart from home, and finds the classes of sizes at which a function is right.
#pragma once

#include "bench/check/verdict/verdict.h"

// Fills in the verdict's `failures`, `factor` and `powers_of_two`.
void limits_find(const EntryPoint *entry, Verdict *verdict);

// The side of a square size that would confirm the factor that limits_find found; or 0 if it is confirmed.
size_t limits_side_to_confirm(const EntryPoint *entry, const Verdict *verdict);
