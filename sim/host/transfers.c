// What the host does to the device's memory.
#include <string.h>

#include "sim/checkers/undefined.h"
#include "sim/host/state.h"
#include "sim/host_run.h"
#include "sim/trace/graph.h"

// The region that an address is in or just beside, or NULL for the host's own memory.
static Region *region_near(const Simulator *simulator, const void *address) {
    return regions_nearest(&simulator->device.memory.regions, (uintptr_t)address, REGION_GAP / 2);
}

static size_t offset_in(const Region *region, const void *address) { return (uintptr_t)address - region->base; }

static bool is_valid(const Region *region, const void *address, size_t bytes) {
    return region ? region_holds(region, (uintptr_t)address, bytes) : address && (uintptr_t)address < FUNCTION_BASE;
}

// Of a folded region, the host reaches only the start.
static size_t bytes_stored(const Region *region, const void *address, size_t bytes) {
    if (!region || !region->is_folded) return bytes;
    const size_t offset = offset_in(region, address), room = offset < FOLDED_BYTES ? FOLDED_BYTES - offset : 0;
    return bytes < room ? bytes : room;
}

void *sim_allocate(Simulator *simulator, size_t bytes, SimMemoryKind kind) {
    DeviceMemory *memory = &simulator->device.memory;
    const bool folds = simulator->device.settings.profiles && kind == SIM_ON_DEVICE && bytes > FOLDED_BYTES;
    const Region *region =
        folds ? device_allocate_folded(memory, bytes) : device_allocate(memory, bytes, SPACE_GLOBAL, kind);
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
        if (state != BYTE_UNWRITTEN) to[i] = from->data[offset + i];
        if (state != BYTE_TAGGED || device->tracer) continue;
        const Tag tag = from->tags[(offset + i) / 2];
        if (!reported && undefined_report_output(device, tag)) reported = tag;
        if (device->settings.spoils_undefined) to[i] = (uint8_t)(STRAY_BITS >> (offset + i) % 8 * 8);
    }
}

bool sim_copy(Simulator *simulator, void *to, const void *from, size_t bytes) {
    Region *target = region_near(simulator, to);
    const Region *source = region_near(simulator, from);
    if (!is_valid(target, to, bytes) || !is_valid(source, from, bytes)) return false;
    lock_managed_memory(simulator, false);
    bytes = bytes_stored(target, to, bytes_stored(source, from, bytes));
    if (bytes == 0) return true;
    const Tracer *tracer = simulator->device.tracer;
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
    if (tracer && target && !source) trace_upload(tracer, target, offset_in(target, to), (uintptr_t)from, bytes);
    if (tracer && source && !target) trace_download(tracer, (uintptr_t)to, source, offset_in(source, from), bytes);
    return true;
}

bool sim_fill(Simulator *simulator, void *to, int byte, size_t bytes) {
    Region *region = region_near(simulator, to);
    if (!region || !is_valid(region, to, bytes)) return false;
    lock_managed_memory(simulator, false);
    bytes = bytes_stored(region, to, bytes);
    if (bytes == 0) return true;
    memset(region->data + offset_in(region, to), byte, bytes);
    region_mark(region, offset_in(region, to), bytes, 0);
    return true;
}
