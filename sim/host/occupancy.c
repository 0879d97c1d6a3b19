#include "core/counts.h"
#include "sim/simulator.h"

// Registers go to a warp in units of 256, from one of a multiprocessor's four parts. Shared memory goes in units of 128
// bytes.
SimOccupancy sim_occupancy(SimMultiprocessor room, int registers, int threads, size_t shared_bytes) {
    const size_t warps = divide_up((size_t)threads, 32),
                 warp_registers = divide_up(registers ? (size_t)registers * 32 : 1, 256) * 256;
    const size_t block_bytes = divide_up(shared_bytes + room.reserved_bytes, 128) * 128;
    const size_t by_limit[] = {[SIM_LIMIT_THREADS] = threads > SIM_BLOCK_THREADS ? 0 : room.threads / 32 / warps,
                               [SIM_LIMIT_BLOCKS] = room.blocks,
                               [SIM_LIMIT_REGISTERS] = room.registers / 4 / warp_registers * 4 / warps,
                               [SIM_LIMIT_SHARED] = block_bytes ? room.shared_bytes / block_bytes : SIZE_MAX};
    SimLimit least = SIM_LIMIT_THREADS;
    for (SimLimit limit = least; limit <= SIM_LIMIT_SHARED; limit++)
        if (by_limit[limit] < by_limit[least]) least = limit;
    return (SimOccupancy){(int)by_limit[least], least};
}
