// Makes a kernel ready to run, with the functions that it may call.
#pragma once

#include "sim/machine/kernel.h"

// `addresses` has, for each of the module's symbols, where its global or constant variable lies. This fails only for a
// kernel past the limits. Free the kernel either way.
bool link_kernel(const PtxModule *module, const uint64_t *addresses, const PtxFunction *entry, Kernel *kernel);

void unlink_kernel(Kernel *kernel);
