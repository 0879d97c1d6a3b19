// What the host does to the device's memory.
#include <string.h>

#include "sim/checkers/undefined.h"
#include "sim/host/state.h"
#include "sim/host_run.h"

// The region that an address is in or just beside, or NULL for the host's own memory.
static Region *region_near(const Simulator *simulator, const void *address) {
    return regions_nearest(&simulator->device.memory.regions, (uintptr_t)address, REGION_GAP / 2);
}

static size_t offset_in(const Region *region, const void *address) { return (uintptr_t)address - region->base; }

static bool is_valid(const Region *region, const void *address, size_t bytes) {
    return region ? region_holds(region, (uintptr_t)address, bytes) : address && (uintptr_t)address < FUNCTION_BASE;
}

void *sim_allocate(Simulator *simulator, size_t bytes, SimMemoryKind kind) {
    const Region *region = device_allocate(&simulator->device.memory, bytes, SPACE_GLOBAL, kind);
    return region ? pointer_to(region->base) : NULL;
}

bool sim_release(Simulator *simulator, void *address) {
    return device_release(&simulator->device.memory, (uintptr_t)address);
}

size_t sim_bytes_used(const Simulator *simulator) { return simulator->device.memory.used; }

SimAllocation sim_find(const Simulator *simulator, const void *address) {
    const Region *region = region_near(simulator, address);
    if (!region || !region_holds(region, (uintptr_t)address, 1)) return (SimAllocation){SIM_ON_HOST};
    return (SimAllocation){region->kind, pointer_to(region->base), region->size};
}

static void download(SimDevice *device, uint8_t *to, const Region *from, size_t offset, size_t bytes) {
    if (!from->states) memcpy(to, from->data + offset, bytes);
    Tag reported = 0;
    for (size_t i = 0; from->states && i < bytes; i++) {
        const ByteState state = from->states[offset + i];
        if (state != BYTE_UNWRITTEN || from->is_output) to[i] = from->data[offset + i];
        if (state != BYTE_TAGGED) continue;
        const Tag tag = from->tags[(offset + i) / 2];
        if (!reported && undefined_report_output(device, tag)) reported = tag;
        if (device->settings.spoils_undefined) to[i] = (uint8_t)(STRAY_BITS >> (offset + i) % 8 * 8);
    }
}

bool sim_copy(Simulator *simulator, void *to, const void *from, size_t bytes) {
    Region *target = region_near(simulator, to);
    const Region *source = region_near(simulator, from);
    if (!is_valid(target, to, bytes) || !is_valid(source, from, bytes)) return false;
    const bool to_device = target && target->kind == SIM_ON_DEVICE;
    if (to_device && source) {
        region_copy(target, offset_in(target, to), source, offset_in(source, from), bytes);
        return true;
    }
    if (source)
        download(&simulator->device, to, source, offset_in(source, from), bytes);
    else
        memmove(to_device ? target->data + offset_in(target, to) : to, from, bytes);
    if (target) region_mark(target, offset_in(target, to), bytes, 0);
    return true;
}

bool sim_fill(Simulator *simulator, void *to, int byte, size_t bytes) {
    Region *region = region_near(simulator, to);
    if (!region || !is_valid(region, to, bytes)) return false;
    memset(region->data + offset_in(region, to), byte, bytes);
    region_mark(region, offset_in(region, to), bytes, 0);
    return true;
}

void sim_name(Simulator *simulator, const void *address, const char *name) {
    Region *region = region_near(simulator, address);
    if (region) region->name = short_text("%s", name);
}

void sim_watch_output(Simulator *simulator, const void *address) {
    Region *region = region_near(simulator, address);
    if (!region) return;
    region_forget(region);
    region->is_output = true;
}

bool sim_is_written(const Simulator *simulator, const void *address, size_t bytes) {
    const Region *region = region_near(simulator, address);
    return region && region_state(region, offset_in(region, address), bytes, &(Tag){0}) != BYTE_UNWRITTEN;
}
