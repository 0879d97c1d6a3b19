#include "sim/run/block.h"

#include <string.h>

#include "core/counts.h"
#include "sim/checkers/races.h"
#include "sim/instructions/control.h"
#include "sim/instructions/form.h"
#include "sim/link/variables.h"
#include "sim/run/step.h"
#include "sim/trace/graph.h"

static const size_t BLOCK_MEMORY_LIMIT = 1 << 29;

static Lanes lanes_compared(unsigned lane, Comparison comparison) {
    const Lanes below = lane_bit(lane) - 1;
    return (truth(comparison & IS_LESS) & below) | (truth(comparison & IS_EQUAL) & lane_bit(lane)) |
           (truth(comparison & IS_GREATER) & ~below << 1);
}

static Literal preset_value(const Launch *launch, const PresetRegister *preset, unsigned thread) {
    const unsigned axis = preset->value.narrow;
    unsigned place[3];
    switch (preset->kind) {
    case PRESET_THREAD: return unflatten(thread, launch->block_size, place), literal_of(place[axis]);
    case PRESET_BLOCK_SIZE: return literal_of(launch->block_size[axis]);
    case PRESET_BLOCK: return literal_of(launch->block[axis]);
    case PRESET_GRID_SIZE: return literal_of(launch->grid[axis]);
    case PRESET_LANE: return literal_of(thread % WARP_SIZE);
    case PRESET_WARP: return literal_of(thread / WARP_SIZE);
    case PRESET_LANE_MASK: return literal_of(lanes_compared(thread % WARP_SIZE, (Comparison)preset->value.narrow));
    case PRESET_DYNAMIC_SHARED: return literal_of(launch->dynamic_shared);
    default: return preset->value;
    }
}

static void fill_preset(const Launch *launch, const Warp *warp, const PresetRegister *preset) {
    Register *own = &warp->registers[preset->number];
    FOR_ALL_LANES (lane) {
        const Literal value = preset_value(launch, preset, warp->first_thread + lane);
        own->narrow[lane] = value.narrow;
        own->wide[lane] = value.wide;
    }
}

static bool open_variables(Launch *launch, size_t room) {
    const Kernel *kernel = launch->kernel;
    launch->variables = allocate(kernel->variables.count + 1, sizeof(Region *));
    FOR_EACH (variable, &kernel->variables) {
        const size_t size = variable->is_dynamic ? launch->dynamic_shared : variable->size;
        const size_t copies = variable->per_thread ? launch->warp_count * WARP_SIZE : 1;
        Region *region = size * copies <= room ? region_new(variable->address, size, copies, variable->space,
                                                            source_name(variable->name).text)
                                               : NULL;
        if (!region) return false;
        room -= size * copies;
        regions_insert(&launch->regions, launch->variables[variable - kernel->variables.items] = region);
    }
    return true;
}

bool blocks_open(Launch *launch) {
    const Kernel *kernel = launch->kernel;
    const unsigned warps = (unsigned)divide_up(launch->threads, WARP_SIZE);
    const size_t register_bytes = (size_t)warps * kernel->register_count * sizeof(Register);
    if (register_bytes > BLOCK_MEMORY_LIMIT) return false;
    launch->last_used = allocate(kernel->code.count, sizeof(Region *));
    launch->warps = allocate(launch->warp_count = warps, sizeof(Warp));
    for (unsigned i = 0; i < warps; i++) {
        Warp *warp = &launch->warps[i];
        warp->registers = allocate(kernel->register_count, sizeof(Register));
        warp->marks = allocate(kernel->register_count, sizeof(Marks));
        warp->first_thread = i * WARP_SIZE;
        FOR_EACH (preset, &kernel->presets) fill_preset(launch, warp, preset);
    }
    return open_variables(launch, (BLOCK_MEMORY_LIMIT - register_bytes) / 2);
}

static void drop_frames(Warp *warp, unsigned lane) {
    FOR_EACH (frame, &warp->frames[lane]) free(frame->saved);
    warp->frames[lane].count = 0;
}

void blocks_close(Launch *launch) {
    for (Warp *warp = launch->warps; warp < launch->warps + launch->warp_count; warp++) {
        FOR_ALL_LANES (lane) drop_frames(warp, lane), free(warp->frames[lane].items);
        free(warp->registers);
        free(warp->marks);
        free(warp->copies.items);
    }
    free(launch->warps);
    free(launch->variables);
    free(launch->last_used);
    free(launch->blocks.items);
    regions_free(&launch->regions);
}

static void start_warp(const Launch *launch, Warp *warp) {
    const Kernel *kernel = launch->kernel;
    const unsigned left = launch->threads - warp->first_thread;
    warp->active = warp->alive = left >= WARP_SIZE ? ALL_LANES : lane_bit(left) - 1;
    warp->pc = warp->at_barrier = warp->at_sync = 0;
    warp->steps = warp->copies.count = 0;
    warp->polled = warp->has_paused = false;
    for (unsigned lane = 0; kernel->functions.count > 1 && lane < WARP_SIZE; lane++) drop_frames(warp, lane);
    FOR_EACH (function, &kernel->functions)
        memset(warp->marks + function->first_register, 0xff, function->register_count * sizeof(Marks));
    FOR_EACH (preset, &kernel->presets)
        if (preset->kind == PRESET_BLOCK) fill_preset(launch, warp, preset);
}

// Returns whether a warp gave way, and so has more to do before the barrier.
static bool run_each_warp(Launch *launch) {
    bool unfinished = false;
    for (unsigned i = 0; i < launch->warp_count; i++) {
        Warp *warp = &launch->warps[launch->device->settings.reverse ? launch->warp_count - 1 - i : i];
        warp_run(launch, warp);
        unfinished |= warp->yields;
    }
    return unfinished;
}

void block_run(Launch *launch, uint64_t index) {
    unflatten(index, launch->grid, launch->block);
    launch->left_by = NULL;
    races_begin_block(launch, index);
    Tracer *tracer = launch->device->tracer;
    if (tracer) APPEND(&tracer->block_starts, tracer->nodes.count);
    FOR_EACH (region, &launch->regions)
        if ((*region)->space != SPACE_PARAM) region_forget(*region);
    for (unsigned i = 0; i < launch->warp_count; i++) start_warp(launch, &launch->warps[i]);
    while (!launch->stopped && (run_each_warp(launch) || release_barrier(launch))) continue;
    launch->device->report.blocks_run++;
    launch->device->report.blocks_checked += launch->checks_races;
}
