#include "sim/machine/memory.h"

#include <string.h>
#include <sys/mman.h>

// Host memory lies between stretches of this size that nothing else can take.
enum { HOST_GAP = 1 << 26 };

// States are read eight at a time.
enum { STATES_SLACK = 8 };

static void region_free(Region *region) {
    if (region->kind != SIM_ON_DEVICE)
        munmap(region->data - HOST_GAP, region->size + 2 * (size_t)HOST_GAP);
    else
        free(region->data);
    free(region->states);
    free(region->tags);
    free(region->shadow);
    free(region);
}

Region *region_new(uint64_t base, size_t size, size_t copies, Space space, const char *name) {
    Region *region = allocate(1, sizeof *region);
    *region = (Region){base,
                       size,
                       copies,
                       space,
                       short_text("%s", name),
                       SIM_ON_DEVICE,
                       .data = calloc(size * copies + 1, 1),
                       .states = calloc(size * copies + STATES_SLACK, 1)};
    if (region->data && region->states) return region;
    region_free(region);
    return NULL;
}

static void set_states(Region *region, size_t offset, size_t bytes, ByteState state) {
    const size_t all = region->size * region->copies;
    if (!region->states && state == BYTE_WRITTEN) return;
    if (!region->states) region->states = memset(allocate(all + STATES_SLACK, 1), BYTE_WRITTEN, all);
    memset(region->states + offset, state, bytes);
}

void region_mark(Region *region, size_t offset, size_t bytes, Tag tag) {
    if (region->is_folded) return;
    if (!tag && bytes == region->size && region->space == SPACE_GLOBAL) { // an input's loads then need no test
        free(region->states);
        region->states = NULL;
    }
    set_states(region, offset, bytes, tag ? BYTE_TAGGED : BYTE_WRITTEN);
    if (!tag) return;
    if (!region->tags) region->tags = allocate(region->size * region->copies / 2 + 1, sizeof(Tag));
    for (size_t i = offset; i < offset + bytes; i++) region->tags[i / 2] = tag;
}

void region_forget(Region *region) { set_states(region, 0, region->size * region->copies, BYTE_UNWRITTEN); }

void region_drop_tags(Region *region) {
    for (size_t i = 0; region->tags && region->states && i < region->size; i++)
        if (region->states[i] == BYTE_TAGGED) region->states[i] = BYTE_UNWRITTEN;
    free(region->tags);
    region->tags = NULL;
}

ByteState region_state(const Region *region, size_t offset, size_t bytes, Tag *tag) {
    ByteState state = BYTE_WRITTEN;
    *tag = 0;
    for (size_t i = offset; region->states && i < offset + bytes; i++) {
        if (region->states[i] == BYTE_UNWRITTEN) return *tag = 0, BYTE_UNWRITTEN;
        if (region->states[i] == BYTE_TAGGED) state = BYTE_TAGGED, *tag = region->tags[i / 2];
    }
    return state;
}

void region_copy(Region *to, size_t to_offset, const Region *from, size_t from_offset, size_t bytes) {
    memmove(to->data + to_offset, from->data + from_offset, bytes);
    if (to->is_folded) return;
    if (!from->states) region_mark(to, to_offset, bytes, 0);
    for (size_t i = 0; from->states && i < bytes; i++) {
        Tag tag = 0;
        if (region_state(from, from_offset + i, 1, &tag) == BYTE_UNWRITTEN)
            set_states(to, to_offset + i, 1, BYTE_UNWRITTEN);
        else
            region_mark(to, to_offset + i, 1, tag);
    }
}

// How many regions start at or below an address.
static size_t count_below(const Regions *regions, uint64_t address) {
    size_t low = 0, high = regions->count;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (regions->items[middle]->base <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void regions_insert(Regions *regions, Region *region) {
    const size_t place = count_below(regions, region->base);
    APPEND(regions, region);
    memmove(regions->items + place + 1, regions->items + place, (regions->count - 1 - place) * sizeof(Region *));
    regions->items[place] = region;
}

Region *regions_nearest(const Regions *regions, uint64_t address, uint64_t reach) {
    const size_t below = count_below(regions, address);
    Region *nearest = NULL;
    for (size_t i = below ? below - 1 : 0; i <= below && i < regions->count; i++) {
        Region *region = regions->items[i];
        const uint64_t into = address - region->base;
        const uint64_t distance = i == below ? region->base - address : into < region->size ? 0 : into - region->size;
        if (distance <= reach && (region->kind == SIM_ON_DEVICE || distance < HOST_GAP))
            nearest = region, reach = distance;
    }
    return nearest;
}

void regions_free(Regions *regions) {
    FOR_EACH (region, regions) region_free(*region);
    free(regions->items);
    *regions = (Regions){0};
}

static Region *host_region_new(size_t size, SimMemoryKind kind) {
    uint8_t *range = mmap(NULL, size + 2 * (size_t)HOST_GAP, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (range == MAP_FAILED) return NULL;
    Region *region = allocate(1, sizeof *region);
    *region = (Region){(uintptr_t)(range + HOST_GAP), size, 1, SPACE_GLOBAL, .kind = kind, .data = range + HOST_GAP};
    if (mprotect(region->data, size, PROT_READ | PROT_WRITE) == 0) return region;
    region_free(region);
    return NULL;
}

// Addresses are used again only after all have been, so a freed one stays invalid. They are staggered, so that a stray
// index that is a multiple of the gap does not land in another allocation.
static uint64_t next_address(DeviceMemory *memory) {
    for (;;) {
        const uint64_t slot = ++memory->made % (-DEVICE_BASE / REGION_GAP - 2) + 1;
        const uint64_t address = DEVICE_BASE + slot * REGION_GAP + slot * slot % 251 * (1 << 22);
        if (!regions_nearest(&memory->regions, address, 0)) return address;
    }
}

Region *device_allocate(DeviceMemory *memory, size_t size, Space space, SimMemoryKind kind) {
    enum { MAX_ALLOCATIONS = 16000 };
    if (size > ((size_t)SIM_MEMORY_MIB << 20) - memory->used || memory->regions.count == MAX_ALLOCATIONS) return NULL;
    Region *region =
        kind != SIM_ON_DEVICE ? host_region_new(size, kind) : region_new(next_address(memory), size, 1, space, "");
    if (!region) return NULL;
    regions_insert(&memory->regions, region);
    memory->used += size;
    return region;
}

Region *device_allocate_folded(DeviceMemory *memory, size_t size) {
    Region *region =
        size <= UINT64_C(1) << 42 ? device_allocate(memory, FOLDED_BYTES, SPACE_GLOBAL, SIM_ON_DEVICE) : NULL;
    if (!region) return NULL;
    region_mark(region, 0, FOLDED_BYTES, 0);
    region->size = size;
    region->is_folded = true;
    memory->made += size / (REGION_GAP / 4); // the slots that it covers are passed over
    return region;
}

bool device_release(DeviceMemory *memory, uint64_t address) {
    Regions *regions = &memory->regions;
    const size_t below = count_below(regions, address);
    if (below == 0 || regions->items[below - 1]->base != address || regions->items[below - 1]->is_variable)
        return false;
    memory->used -= regions->items[below - 1]->is_folded ? FOLDED_BYTES : regions->items[below - 1]->size;
    region_free(regions->items[below - 1]);
    memmove(regions->items + below - 1, regions->items + below, (regions->count-- - below) * sizeof(Region *));
    return true;
}
