#include "sim/profile/counters.h"

#include <string.h>

#include "sim/profile/transactions.h"

KernelCounts *counters_open(const Launch *launch, const SimModule *module) {
    const Kernel *kernel = launch->kernel;
    KernelCounts *counts = NULL;
    FOR_EACH (other, &launch->device->counts)
        if ((*other)->kernel == kernel) counts = *other;
    if (!counts) {
        counts = allocate(1, sizeof *counts);
        *counts = (KernelCounts){kernel, module, dataflow_analyse(kernel)};
        counts->joins = joins_find(kernel, counts->facts);
        counts->instructions = allocate(kernel->code.count, sizeof(InstructionCounts));
        memcpy(counts->first.grid, launch->grid, sizeof launch->grid);
        memcpy(counts->first.block, launch->block_size, sizeof launch->block_size);
        counts->first.shared_bytes = kernel->static_shared + launch->dynamic_shared;
        APPEND(&launch->device->counts, counts);
    }
    counts->launches++;
    return counts;
}

void counters_clear(SimDevice *device) {
    FOR_EACH (item, &device->counts) {
        KernelCounts *counts = *item;
        for (size_t i = 0; i < counts->kernel->code.count; i++)
            free(counts->instructions[i].accesses[0]), free(counts->instructions[i].accesses[1]);
        free(counts->instructions);
        free(counts->joins);
        free(counts->facts);
        free(counts);
    }
    device->counts.count = 0;
}

void count_step(const Launch *launch, const Warp *warp, const Instruction *in) {
    InstructionCounts *counts = &launch->counts->instructions[in - launch->kernel->code.items];
    const unsigned left = launch->threads - warp->first_thread, threads = left < WARP_SIZE ? left : WARP_SIZE;
    const unsigned active = warp->active == ALL_LANES ? WARP_SIZE : (unsigned)__builtin_popcount(warp->active);
    if (launch->counts->is_probing) return;
    counts->steps++;
    counts->lanes += active;
    counts->idle_lanes += threads - active;
    if (warp->active != counts->fewest) counts->fewest = emptier(counts->fewest, warp->active);
}

static void note_strides(const Launch *launch, const Warp *warp, const WarpRequest *request, AccessCounts *counts) {
    const unsigned *size = launch->block_size, neighbours[] = {size[0] > 1, size[1] > 1 ? size[0] : 0};
    if (launch->counts->blocks_run > 0) return;
    if (!counts->has_corner && warp->first_thread == 0 && request->lanes & 1)
        counts->has_corner = true, counts->corner = request->addresses[0];
    for (size_t axis = 0; axis < COUNT(neighbours) && counts->has_corner; axis++) {
        const unsigned lane = neighbours[axis] - warp->first_thread;
        Stride *stride = &counts->profile.strides[axis];
        if (neighbours[axis] && !stride->is_known && lane < WARP_SIZE && request->lanes & lane_bit(lane))
            *stride = (Stride){true, (int64_t)(request->addresses[lane] - counts->corner)};
    }
}

static AccessCounts *access_counts_new(const Launch *launch, const Access *access) {
    const Region *region = access_region(launch, access->space, access->addresses[first_lane(access->lanes)]);
    AccessCounts *counts = allocate(1, sizeof *counts);
    counts->profile = (AccessProfile){.space = region ? region->space : SPACE_GLOBAL, access->kind};
    if (region) counts->profile.array = region->name, counts->profile.base = region->base;
    return counts;
}

void count_access(Launch *launch, const Warp *warp, const Access *access) {
    if (!launch->counts || !access->lanes || access->space == SPACE_PARAM) return;
    if (launch->counts->is_probing) {
        launch_stop(launch, SIM_NO_FAULT);
        return;
    }
    const size_t index = (size_t)(access->instruction - launch->kernel->code.items);
    const Join join = launch->counts->joins[index];
    if (join.is_absorbed) return;
    AccessCounts **place = &launch->counts->instructions[index].accesses[access->kind != ACCESS_LOAD];
    AccessCounts *counts = *place ? *place : (*place = access_counts_new(launch, access));

    WarpRequest request;
    request.lanes = access->lanes;
    request.bytes = join.bytes ? join.bytes : access->bytes;
    FOR_ALL_LANES (lane) request.addresses[lane] = access->addresses[lane] & -(uint64_t)request.bytes;
    const RequestCost cost = request_cost(&request, counts->profile.space, access->kind);
    counts->profile.is_vector |= access->bytes == MAX_ACCESS_BYTES;
    Traffic *traffic = &counts->profile.traffic;
    const unsigned excess = cost.transactions - cost.ideal;
    if (traffic->requests == 0 || excess > counts->worst_excess)
        counts->profile.worst = request, counts->worst_excess = excess;
    *traffic = traffic_add(*traffic, (Traffic){1, __builtin_popcount(request.lanes), cost.transactions, cost.ideal});
    note_strides(launch, warp, &request, counts);
}
