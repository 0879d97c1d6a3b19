// Where compiled modules are kept: $XDG_CACHE_HOME/gemmlab, or ~/.cache/gemmlab, or else a folder in /tmp.
#pragma once

#include "core/error.h"

// The path for a module that is built from what `recipe` says, which need not exist yet. The caller frees it.
bool cache_path(const char *options, char **path, Error *error);
