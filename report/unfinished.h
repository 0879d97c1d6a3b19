// Runs that stopped early. Their missing points have no rows at all, so nothing else would show them.
#pragma once

#include "core/row.h"
#include "core/string_set.h"
#include "report/wording.h"

// Adds a sentence for each run that has fewer rows than it planned.
// `runs` gets their ids.
void unfinished_add(Lines *lines, StringSet *runs, const Row *rows, size_t count, Language language);
