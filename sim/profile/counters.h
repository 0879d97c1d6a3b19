// The counts of a profiled run, for each instruction of each kernel.
#pragma once

#include "sim/checkers/access.h"
#include "sim/profile.h"
#include "sim/profile/joins.h"

typedef struct {
    AccessProfile profile; // it has no line, and its counts are not scaled
    unsigned worst_excess;
    bool has_corner; // thread (0, 0) has made the access,
    uint64_t corner; // at this address
} AccessCounts;

typedef struct {
    uint64_t steps, lanes, idle_lanes, prints;
    Lanes fewest;              // the active lanes of its emptiest step
    AccessCounts *accesses[2]; // its load, and its store or atomic; each NULL until it is made
} InstructionCounts;

struct KernelCounts {
    const Kernel *kernel;
    const SimModule *module;
    RegisterFacts *facts;
    Join *joins;
    InstructionCounts *instructions;
    KernelProfile first; // its first launch
    uint64_t launches, blocks, blocks_run;
    bool is_cut;
    bool is_probing; // nothing is counted, and the first access stops the block
};

// Those of the launch's kernel, which the device keeps until counters_clear. It counts the launch.
KernelCounts *counters_open(const Launch *launch, const SimModule *module);

void counters_clear(SimDevice *device);

// Of two sets of lanes, the smaller that is not empty.
static inline Lanes emptier(Lanes a, Lanes b) { return a && __builtin_popcount(a) <= __builtin_popcount(b) ? a : b; }

void count_step(const Launch *launch, const Warp *warp, const Instruction *in);

// A request that the GPU would make. Its addresses must be filled in.
void count_access(Launch *launch, const Warp *warp, const Access *access);
