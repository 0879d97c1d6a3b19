#include "core/counts.h"
#include "sim/simulator.h"

// Registers go to a warp in units of 256, from one of a multiprocessor's four parts. Shared memory goes in units of 128
// bytes.
SimOccupancy sim_occupancy(int registers, int threads, size_t shared_bytes) {
    const size_t warps = divide_up((size_t)threads, 32),
                 warp_registers = divide_up(registers ? (size_t)registers * 32 : 1, 256) * 256;
    const size_t block_bytes = divide_up(shared_bytes + SIM_SHARED_BYTES_RESERVED, 128) * 128;
    const size_t by_limit[] = {
        [SIM_LIMIT_THREADS] = threads > SIM_BLOCK_THREADS ? 0 : SIM_MULTIPROCESSOR_THREADS / 32 / warps,
        [SIM_LIMIT_BLOCKS] = SIM_MULTIPROCESSOR_BLOCKS,
        [SIM_LIMIT_REGISTERS] = SIM_REGISTERS / 4 / warp_registers * 4 / warps,
        [SIM_LIMIT_SHARED] = (SIM_SHARED_BYTES_OPT_IN + SIM_SHARED_BYTES_RESERVED) / block_bytes};
    SimLimit least = SIM_LIMIT_THREADS;
    for (SimLimit limit = least; limit <= SIM_LIMIT_SHARED; limit++)
        if (by_limit[limit] < by_limit[least]) least = limit;
    return (SimOccupancy){(int)by_limit[least], least};
}
