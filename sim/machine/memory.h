// Simulated memory. Each allocation and each variable is a region of its own, far from every other, so that an address
// just outside one is inside none. All state spaces share one range of addresses, which makes `cvta` the identity.
#pragma once

#include "core/list.h"
#include "core/shape.h"
#include "sim/profile.h"

// Shared memory must fit in 32 bits. The host can touch none of these ranges.
#define SHARED_BASE (UINT64_C(1) << 24)
#define SHARED_GAP (UINT64_C(1) << 22)
#define SHARED_END (UINT64_C(1) << 31)
#define FUNCTION_BASE (UINT64_C(1) << 59)
#define VARIABLE_BASE (UINT64_C(1) << 60)
#define DEVICE_BASE SIM_DEVICE_BASE
#define REGION_GAP (UINT64_C(1) << 33)

// What a stray load gives: a NaN in every floating-point type, and a large integer.
#define STRAY_BITS UINT64_C(0x7ffb7ffb7ffb7ffb)

// Numbers an Origin. A defined value has none, and its tag is 0. In a traced run it numbers a node instead
// (sim/trace/graph.h).
typedef uint32_t Tag;

typedef enum { BYTE_UNWRITTEN, BYTE_WRITTEN, BYTE_TAGGED } ByteState;

typedef struct {
    uint64_t base;
    size_t size;
    size_t copies; // a thread's own variable has one for each thread, and all others have one
    Space space;
    ShortText name;
    SimMemoryKind kind; // if it is pinned or managed, `base` is its data's address
    bool is_variable;   // and so cannot be freed
    bool is_folded;     // its data is FOLDED_BYTES long, and counts as written

    uint8_t *data;
    uint8_t *states; // a ByteState for each byte, or NULL while all are written
    Tag *tags;       // for each two bytes, or NULL
    void *shadow;    // the race checker's
    size_t shadow_size;
} Region;

// In order of address.
typedef LIST(Region *) Regions;

// Its bytes are zeros that nobody wrote. NULL if the host has no room.
Region *region_new(uint64_t base, size_t size, size_t copies, Space space, const char *name);

static inline bool region_holds(const Region *region, uint64_t address, size_t bytes) {
    return bytes <= region->size && address - region->base <= region->size - bytes;
}

// Marks bytes as written, with a tag or with none. Offsets count from the first copy.
void region_mark(Region *region, size_t offset, size_t bytes, Tag tag);

// Marks all as unwritten.
void region_forget(Region *region);

// Marks its tagged bytes as unwritten.
void region_drop_tags(Region *region);

// The least defined state among some bytes, with the tag if that is BYTE_TAGGED.
ByteState region_state(const Region *region, size_t offset, size_t bytes, Tag *tag);

// Copies bytes with their states.
void region_copy(Region *to, size_t to_offset, const Region *from, size_t from_offset, size_t bytes);

void regions_insert(Regions *regions, Region *region);

// The region that holds an address, or else the nearest within `reach` bytes of it; or NULL.
Region *regions_nearest(const Regions *regions, uint64_t address, uint64_t reach);

void regions_free(Regions *regions);

// The allocations. Start it as {0}.
typedef struct {
    Regions regions;
    size_t used, made;
} DeviceMemory;

// NULL past SIM_MEMORY_MIB. Memory on the host counts as written, since the host's own stores are not seen.
Region *device_allocate(DeviceMemory *memory, size_t size, Space space, SimMemoryKind kind);

// One that is folded, or NULL if even its addresses do not fit.
Region *device_allocate_folded(DeviceMemory *memory, size_t size);

// Fails unless the address is the start of an allocation.
bool device_release(DeviceMemory *memory, uint64_t address);
