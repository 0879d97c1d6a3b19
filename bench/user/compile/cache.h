// Where compiled modules are kept: $XDG_CACHE_HOME/gemmlab, or ~/.cache/gemmlab, or else a folder in /tmp.
#pragma once

#include "core/error.h"

// The caller frees the folder's path.
bool cache_folder(char **folder, Error *error);
