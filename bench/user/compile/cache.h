// Where compiled modules are kept: $XDG_CACHE_HOME/gemmlab, or ~/.cache/gemmlab, or else a folder in /tmp.
#pragma once

#include "core/error.h"

// The path of a file of this name there, which need not exist yet. The caller frees it.
bool cache_path(const char *name, char **path, Error *error);

// Makes a new folder there, whose name starts with `prefix`. If this succeeds, the caller removes it and frees its
// path.
bool cache_make_scratch(const char *prefix, char **folder, Error *error);
