// ptxas joins neighbouring accesses to shared memory into one of 8 or 16 bytes, where it can prove their alignment. The
// GPU then runs fewer instructions than the PTX has, and their conflicts differ. This foresees those joins.
#pragma once

#include "sim/profile/dataflow.h"

typedef struct {
    bool is_absorbed; // by an earlier instruction
    unsigned bytes;   // of the joined access that it stands for, or 0
} Join;

// One for each instruction. The caller frees them.
Join *joins_find(const Kernel *kernel, const RegisterFacts *facts);
