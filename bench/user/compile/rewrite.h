// The texts that the compiler is given: the user's files, with each line in its place. The first text is the user's own
// file, and each of the others is a header, which is included as HEADER_NAME with its number.
#pragma once

#include "bench/user/scan/dependencies.h"

#define HEADER_NAME "gemmlab-header-%zu.h"

// The files less what the entry point does not need; with NULL `dependencies`, nothing is left out. `defines` has a
// plain value for each of the outline's, but for those that are a template's parameters.
Lines rewrite_for_module(const Outline *outline, const Dependencies *needs, const Defines *defines);

// The files' directives alone, with a marker in place of the code that follows each.
Lines rewrite_for_preprocessor(const Source *source, const Defines *defines);

// The tokens whose markers the preprocessor kept, in its order. Free `items` afterwards.
Spans read_markers(const Source *source, const char *preprocessed);
