// What can be told of each register without running the kernel. A fact holds for every value that the register is ever
// given.
#pragma once

#include "sim/machine/kernel.h"

enum { TRACKED_BITS = 4 };

typedef struct {
    bool is_set;
    unsigned known_bits, residue; // its value modulo 2^known_bits
    bool is_data;                 // it comes from memory, and not only from parameters and indices
} RegisterFacts;

// One for each register. The caller frees them.
RegisterFacts *dataflow_analyse(const Kernel *kernel);
