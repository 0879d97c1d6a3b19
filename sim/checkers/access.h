// One instruction's access to memory by a warp, and the check of its bounds and alignment.
#pragma once

#include "sim/machine/warp.h"

typedef struct {
    const Instruction *instruction;
    AccessKind kind;
    Space space;
    unsigned bytes; // for each lane
    Lanes lanes;    // those that have not been taken yet
    uint64_t addresses[WARP_SIZE];
} Access;

// The lanes of an access that are at one region.
typedef struct {
    Region *region;
    Lanes inside, outside;
    uint32_t offsets[WARP_SIZE]; // into its data, for those inside
} AccessPart;

// Leaves the addresses unset: clearing them would cost as much as a load does.
static inline void access_begin(Access *access, const Instruction *in, AccessKind kind, Space space, unsigned bytes,
                                Lanes lanes) {
    access->instruction = in;
    access->kind = kind;
    access->space = space;
    access->bytes = bytes;
    access->lanes = lanes;
}

// Fills in the addresses from one of the instruction's address operands, and reports one that is undefined.
void access_locate(Launch *launch, Warp *warp, Access *access, unsigned operand);

// The region that an address is in or beside, or NULL.
Region *access_region(const Launch *launch, Space space, uint64_t address);

// Takes the next part, and reports any lanes that are outside their region. Returns false when there are no more lanes,
// or if an address is so bad that a GPU would stop.
bool access_next(Launch *launch, const Warp *warp, Access *access, AccessPart *part);
