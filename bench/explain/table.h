// The CSV table of `explain --out`: a row for each source line, memory space and kind of access.
#pragma once

#include "bench/explain/explanation.h"

// The caller frees each.
char *explanation_header(void);
char *explanation_rows(const Explanation *explanation, const char *name);
