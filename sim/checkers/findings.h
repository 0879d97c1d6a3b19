// Puts what the checkers see into the report.
#pragma once

#include "sim/machine/warp.h"

// Whether the report has room for a finding, and lacks one of this kind at this instruction's line.
bool finding_is_new(const Launch *launch, FindingKind kind, const Instruction *in);

// Adds it, unless the report has one of its kind at its line.
void finding_add(SimReport *report, Finding finding);

// A thread of the running block at an instruction.
Site site_of(const Launch *launch, const Instruction *in, unsigned thread, AccessKind access);

// `region` may be NULL.
Place place_of(const Region *region, uint64_t address, unsigned bytes);

// The one of this kind at this instruction's line, or NULL.
Finding *finding_at(const Launch *launch, FindingKind kind, const Instruction *in);
