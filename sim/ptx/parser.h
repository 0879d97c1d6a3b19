// Reads the PTX that nvcc writes, with the inline assembly in it. The grammar stands above each function of parser.c.
// It leaves out expressions other than `name + number`, vector registers, and textures.
#pragma once

#include "sim/ptx/module.h"

enum { PTX_SIZE_LIMIT = 64 << 20 };

// Free the module whether or not this succeeds.
bool ptx_parse(const char *text, size_t size, PtxModule *module, Error *error);
