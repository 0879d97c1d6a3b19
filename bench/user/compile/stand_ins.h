// What a file expects of headers that this machine lacks. Each stand-in is supplied only if the file uses its name and
// does not declare it.
#pragma once

#include "bench/user/scan/outline.h"

// What goes before the user's text.
void stand_ins_write(FILE *out, const Outline *outline);

// The text of the header that takes the place of a missing one. The caller frees it.
char *stand_in_header(const Outline *outline);
