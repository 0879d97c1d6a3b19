// The state of a launch and of its warps, and how a warp's threads diverge and reconverge.
//
// Each thread has its own program counter. Of those that can run, the ones with the lowest go first, so threads that
// diverge at a branch reconverge where its paths join.
#pragma once

#include "sim/machine/kernel.h"
#include "sim/report.h"

// Which lanes of a register hold a tagged value. Those that were never set have no tag until they are first used.
typedef struct {
    Lanes tagged, unset;
} Marks;

typedef struct {
    const Instruction *call;
    const KernelFunction *function;
    uint8_t *saved; // the function's registers and parameters, if it was running already
} Frame;

// A cp.async on its way.
typedef struct {
    const Instruction *instruction;
    Lanes lanes;
    unsigned bytes;
    uint64_t addresses[WARP_SIZE];
    uint32_t groups[WARP_SIZE], words[4][WARP_SIZE];
    Tag tags[4][WARP_SIZE];
} PendingCopy;

struct Warp {
    Register *registers;
    Marks *marks;
    unsigned first_thread;

    uint32_t pc;     // of the next instruction for the active lanes
    uint32_t rejoin; // the lowest of the other lanes that can run
    Lanes active, alive;
    Lanes at_barrier, at_sync; // they wait for the block, and for other lanes
    Lanes deferred;            // they poll memory, and have let others go first
    uint32_t pcs[WARP_SIZE];   // of the lanes that are not active
    Lanes awaited[WARP_SIZE];  // by those `at_sync`
    uint64_t steps;
    bool polled;     // it has made an atomic or volatile read since it last gave way
    bool yields;     // it gives way now
    bool has_paused; // before the store that it is at

    LIST(Frame) frames[WARP_SIZE];
    LIST(PendingCopy) copies;
    uint32_t committed[WARP_SIZE]; // groups of copies

    // The race checker's: when all lanes last synchronised, and when each pair did.
    uint32_t all_synced, synced[WARP_SIZE][WARP_SIZE];
};

// Where an undefined value came from.
typedef struct {
    const Kernel *kernel;
    const Instruction *instruction;
    unsigned block[3], thread[3];
    Place place;
    bool is_stray; // it was read out of bounds, which is a finding already
} Origin;

typedef struct Tracer Tracer;
typedef struct KernelCounts KernelCounts;

// What outlasts a launch.
typedef struct {
    DeviceMemory memory;
    SimSettings settings;
    SimReport report;
    LIST(Origin) origins;
    Tracer *tracer;              // or NULL
    uint32_t time;               // the race checker's clock
    LIST(KernelCounts *) counts; // of each kernel of a profiled run
} SimDevice;

// The race checker's record of a block.
typedef struct {
    uint32_t start;
    uint32_t fenced, released; // its last fence, and the last that an atomic has followed
    uint64_t index;
} BlockRecord;

struct Launch {
    SimDevice *device;
    const Kernel *kernel;
    unsigned grid[3], block_size[3], threads;
    size_t dynamic_shared;
    Regions regions;    // of the kernel's variables
    Region **variables; // the same, in the kernel's order
    Region **last_used; // by each instruction
    uint64_t steps, step_limit;
    bool stopped;
    KernelCounts *counts; // or NULL

    unsigned block[3]; // the one that is running
    Warp *warps;
    unsigned warp_count;
    const Instruction *left_by; // the block's first branch to the kernel's end, or NULL
    unsigned leaver;            // a thread that took it

    bool checks_races;
    LIST(BlockRecord) blocks;
    uint32_t start, barrier_time;
    bool acquired; // the block has read what another thread's atomic wrote
};

// The threads in a block, or the blocks in a grid, of these sides.
static inline uint64_t volume(const unsigned sides[3]) { return (uint64_t)sides[0] * sides[1] * sides[2]; }

// The place of the `index`-th thread in a block, or block in a grid, of this size.
void unflatten(uint64_t index, const unsigned size[3], unsigned place[3]);

// Makes the lanes with the lowest program counter the active ones. None is active if none can run.
void warp_reschedule(Warp *warp);

// Sends some of the active lanes to an instruction. The scheduler then reschedules.
void warp_jump(Warp *warp, Lanes lanes, uint32_t pc);

// Gathers the lanes for an instruction that needs all of `members`, bar those that have exited. Returns those that are
// there, or none if they must wait, in which case the instruction is executed again.
Lanes warp_gather(Warp *warp, Lanes lanes, Lanes members);

// Ends the launch.
void launch_stop(Launch *launch, SimFault fault);

// Ends it if it is past its step limit.
void check_launch_steps(Launch *launch);

// Ends it with no fault of the kernel's.
void launch_unsupported(Launch *launch, const char *what);

static inline uint64_t lane_read(const Register *from, bool wide, unsigned lane) {
    return wide ? from->wide[lane] : from->narrow[lane];
}

static inline uint64_t input_at(const Warp *warp, const Instruction *in, unsigned input, unsigned lane) {
    return lane_read(&warp->registers[in->inputs[input]], in->wide_inputs >> input & 1, lane);
}

static inline void lane_tag(Warp *warp, uint32_t number, unsigned lane, Tag tag) {
    Marks *marks = &warp->marks[number];
    marks->tagged = tag ? marks->tagged | lane_bit(lane) : marks->tagged & ~lane_bit(lane);
    marks->unset &= ~lane_bit(lane);
    if (tag) warp->registers[number].tags[lane] = tag;
}

// Sets one lane of a register, whatever its width.
static inline void lane_write(Warp *warp, uint32_t number, unsigned lane, uint64_t value, Tag tag) {
    warp->registers[number].narrow[lane] = (uint32_t)value;
    warp->registers[number].wide[lane] = value;
    lane_tag(warp, number, lane, tag);
}

// The lanes in which a predicate is true.
Lanes lanes_where(const Register *predicate);

// NOLINTBEGIN(clang-analyzer-core.UndefinedBinaryOperatorResult): no type has 0 bytes
static inline uint64_t sign_extend(uint64_t value, unsigned bytes) {
    return (uint64_t)((int64_t)(value << (64 - 8 * bytes)) >> (64 - 8 * bytes));
}

static inline uint64_t zero_extend(uint64_t value, unsigned bytes) { return value & UINT64_MAX >> (64 - 8 * bytes); }
// NOLINTEND(clang-analyzer-core.UndefinedBinaryOperatorResult)

// A value of an integer type, widened to 64 bits.
static inline uint64_t extend(uint64_t value, PtxType type) {
    return ptx_types[type].is_signed ? sign_extend(value, ptx_types[type].bytes)
                                     : zero_extend(value, ptx_types[type].bytes);
}
