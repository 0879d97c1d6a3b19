// The scripts, prose and reference run that are compiled into the program.
#pragma once

#include "core/embedded.h"

extern const Embedded report_assets[];

// By its path in the source tree, or NULL.
const Embedded *asset_find(const char *path);

// The text of one that the build always includes.
__attribute__((format(printf, 1, 2))) const char *asset_text(const char *path_format, ...);
