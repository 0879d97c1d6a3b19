// Puts what the checkers see into the report.
#pragma once

#include "sim/machine/warp.h"

// Whether the report has room for a finding, and lacks one of this kind at this instruction's line.
bool finding_is_new(const Launch *launch, FindingKind kind, const Instruction *in);

// Adds it, unless the report has one of its kind at its line.
void finding_add(SimReport *report, Finding finding);

// The place of the `index`-th thread in a block, or block in a grid, of this size.
void unflatten(uint64_t index, const unsigned size[3], unsigned place[3]);

// A thread of the running block at an instruction.
Site site_of(const Launch *launch, const Instruction *in, unsigned thread, AccessKind access);

// `region` may be NULL.
Place place_of(const Region *region, uint64_t address, unsigned bytes);
