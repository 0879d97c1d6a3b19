// The text that is compiled: the user's, with each line in its place, less what the entry point does not need.
#pragma once

#include "bench/user/scan/dependencies.h"

// `defines` has a plain value for each of the outline's, but for those that are a template's parameters.
// With a NULL `reach`, nothing is left out.
void rewrite_source(FILE *out, const Outline *outline, const Dependencies *dependencies, const Defines *defines);
