// What a run would cost a GPU, line by line. Counts are scaled up to all blocks. A Profile holds no pointers, so it can
// cross to another process.
#pragma once

#include "sim/report.h"

enum { SECTOR_BYTES = 32, BANK_COUNT = 32, BANK_BYTES = 4, PROFILE_LANES = 32 };
enum { MAX_PROFILE_FILES = 16, MAX_PROFILE_LINES = 768, MAX_PROFILE_ACCESSES = 160 };

// While a run is profiled, a larger allocation is folded onto this many bytes. Its addresses are true, and its contents
// repeat, so a problem of any size costs the same.
enum { FOLDED_BYTES = 1 << 20 };

typedef struct {
    unsigned file; // in the profile's `files`
    unsigned number;
} ProfileLine;

// A request is one access by one warp. Its transactions are sectors in global and local memory, wavefronts in shared
// memory, and distinct addresses in constant memory.
typedef struct {
    double requests, lanes;
    double transactions;
    double ideal; // were the same bytes side by side
} Traffic;

static inline Traffic traffic_add(Traffic a, Traffic b) {
    return (Traffic){a.requests + b.requests, a.lanes + b.lanes, a.transactions + b.transactions, a.ideal + b.ideal};
}

typedef struct {
    uint32_t lanes; // a bit for each that takes part
    unsigned bytes; // for each lane
    uint64_t addresses[PROFILE_LANES];
} WarpRequest;

// From thread (0, 0) to its neighbour along x or y.
typedef struct {
    bool is_known;
    int64_t bytes;
} Stride;

// One line's accesses of one kind to one array.
typedef struct {
    ProfileLine line;
    Space space;
    AccessKind kind;
    ShortText array; // "" if it has no name
    uint64_t base;
    Traffic traffic;
    WarpRequest worst; // the furthest from its ideal
    Stride strides[2];
    bool is_vector; // the code itself moves 16 bytes at once, and so needs them aligned
} AccessProfile;

// A step is one instruction of one warp.
typedef struct {
    double steps;
    double lanes;      // that took part in those
    double idle_lanes; // that a branch had sent elsewhere
    double f64_steps;  // conversions to and from f64 among them
    double multiply_adds, prints;
} Workload;

static inline Workload work_add(Workload a, Workload b) {
    return (Workload){a.steps + b.steps,
                      a.lanes + b.lanes,
                      a.idle_lanes + b.idle_lanes,
                      a.f64_steps + b.f64_steps,
                      a.multiply_adds + b.multiply_adds,
                      a.prints + b.prints};
}

typedef struct {
    ProfileLine line;
    Workload work;
    uint32_t lanes; // those of the emptiest warp that ran it
} LineProfile;

typedef struct {
    unsigned grid[3], block[3]; // of its first launch
    size_t shared_bytes;
    double working_blocks; // of that launch: those that do not return at once
    double launches, steps;
    int registers;                     // 0 if there is no machine code to ask
    int capability;                    // that the machine code is for
    size_t local_bytes, spilled_bytes; // of a thread
} KernelProfile;

typedef struct {
    char files[MAX_PROFILE_FILES][sizeof((SourceLine){0}).file];
    LineProfile lines[MAX_PROFILE_LINES];         // all that ran, in the order of their files and numbers
    AccessProfile accesses[MAX_PROFILE_ACCESSES]; // likewise
    size_t file_count, line_count, access_count;

    KernelProfile main; // the kernel that takes the most steps
    size_t kernel_count;
    uint64_t blocks, blocks_run;
    bool is_cut; // a block was too long to follow to its end
} Profile;

// Call it after a run whose settings ask for a profile. `multiply_adds` is what the whole run should come to, and
// scales a block that was cut short. `capability` chooses among the machine codes. It fails if there are too many
// lines.
bool sim_profile(const Simulator *simulator, double multiply_adds, int capability, Profile *profile);
