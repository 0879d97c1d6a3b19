// Runs that stopped early. Their missing points have no rows at all, so nothing else would show them.
#pragma once

#include "core/row.h"
#include "report/wording.h"

// Adds a sentence for each run that has fewer rows than it planned.
void unfinished_add(Lines *lines, const Row *rows, size_t count, Language language);
