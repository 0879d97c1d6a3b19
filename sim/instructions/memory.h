// Moving values between registers and memory, with every access checked. Each lane's bytes are split evenly among
// `count` registers.
#pragma once

#include "sim/checkers/access.h"

// A load that is out of bounds gives an undefined value. Values narrower than their registers are extended by `type`.
void memory_load(Launch *launch, Warp *warp, Access *access, const uint32_t *registers, unsigned count, PtxType type,
                 bool wide);

// A store that is out of bounds is dropped. `wide` has a bit for each register.
void memory_store(Launch *launch, Warp *warp, Access *access, const uint32_t *registers, unsigned count, uint32_t wide);

// The tag of what a lane reads at its place in a part, or 0.
Tag memory_tag(Launch *launch, const Warp *warp, const Access *access, const AccessPart *part, unsigned lane,
               unsigned skip, unsigned bytes);

// Registers for an instruction's intermediate values.
extern const uint32_t scratch_registers[4];
