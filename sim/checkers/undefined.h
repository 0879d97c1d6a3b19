// Follows values that nobody wrote. Each carries a tag through registers and memory, and is a fault only once it
// reaches an address, a branch or an output.
#pragma once

#include "sim/machine/warp.h"

// A tag for what a thread has just read. `region` is NULL for a value that was never in memory.
Tag undefined_origin(Launch *launch, const Instruction *in, unsigned thread, const Region *region, uint64_t address,
                     unsigned bytes);

// The tag in one lane of a register that the instruction reads, or 0.
Tag undefined_tag(Launch *launch, Warp *warp, const Instruction *in, uint32_t number, unsigned lane);

// Tags the outputs of arithmetic from its inputs. Call it before the outputs are written.
void undefined_propagate(Launch *launch, Warp *warp, const Instruction *in, Lanes lanes);

// Reports a register that decides an address or a branch, if it is undefined in any of the lanes.
void undefined_check(Launch *launch, Warp *warp, const Instruction *in, uint32_t number, Lanes lanes, FindingKind kind);

// Reports a tagged value that has reached an output. Returns false if it is from a stray read, which has been reported.
bool undefined_report_output(SimDevice *device, Tag tag);
