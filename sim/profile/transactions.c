#include "sim/profile/transactions.h"

#include "core/counts.h"
#include "sim/machine/kernel.h"

typedef struct {
    uint64_t items[WARP_SIZE];
    unsigned count;
} Distinct;

// The different values of address / 2^shift among some lanes. Addresses mostly rise, and then need no search.
static void find_distinct(const WarpRequest *request, Lanes lanes, unsigned shift, Distinct *found) {
    uint64_t highest = 0;
    found->count = 0;
    FOR_LANES (lane, lanes) {
        const uint64_t value = request->addresses[lane] >> shift;
        unsigned place = value > highest ? 0 : found->count;
        while (place > 0 && found->items[place - 1] != value) place--;
        if (place == 0) found->items[found->count++] = value;
        if (value > highest) highest = value;
    }
}

static unsigned count_distinct(const WarpRequest *request, unsigned unit_bytes) {
    Distinct found;
    find_distinct(request, request->lanes, (unsigned)__builtin_ctz(unit_bytes), &found);
    return found.count;
}

static RequestCost global_cost(const WarpRequest *request) {
    return (RequestCost){count_distinct(request, SECTOR_BYTES),
                         (unsigned)divide_up((size_t)count_distinct(request, 1) * request->bytes, SECTOR_BYTES)};
}

// The lanes' words alternate in local memory, so a warp that uses one index touches neighbouring words.
static RequestCost local_cost(const WarpRequest *request) {
    const unsigned words = (unsigned)divide_up(request->bytes, BANK_BYTES);
    WarpRequest first_word = {request->lanes, BANK_BYTES};
    FOR_ALL_LANES (lane)
        first_word.addresses[lane] = ((uint32_t)request->addresses[lane] / BANK_BYTES * WARP_SIZE + lane) * BANK_BYTES;
    const RequestCost cost = global_cost(&first_word);
    return (RequestCost){words * cost.transactions, words * cost.ideal};
}

static bool partners_agree(const WarpRequest *request, unsigned partner_bit) {
    FOR_LANES (lane, request->lanes)
        if (request->lanes & lane_bit(lane ^ partner_bit) &&
            request->addresses[lane] != request->addresses[lane ^ partner_bit])
            return false;
    return true;
}

// A wavefront carries 128 bytes, so 8-byte accesses go by half-warps and 16-byte ones by quarters. Twice as many lanes
// load together if each shares its address with its neighbour, or each with the next but one.
static unsigned lanes_together(const WarpRequest *request, AccessKind kind) {
    if (request->bytes <= BANK_BYTES) return WARP_SIZE;
    const bool merges = kind == ACCESS_LOAD && (partners_agree(request, 1) || partners_agree(request, 2));
    return (merges ? 2 : 1) * BANK_COUNT * BANK_BYTES / request->bytes;
}

// A bank gives one word in a wavefront, to any number of lanes. Atomics on one word take turns.
static unsigned wavefronts(const WarpRequest *request, Lanes lanes, AccessKind kind) {
    const unsigned unit = request->bytes > BANK_BYTES ? request->bytes : BANK_BYTES;
    unsigned char waiting[BANK_COUNT] = {0}, most = 0;
    Distinct units;
    find_distinct(request, kind == ACCESS_ATOMIC ? 0 : lanes, (unsigned)__builtin_ctz(unit), &units);
    FOR_LANES (lane, kind == ACCESS_ATOMIC ? lanes : 0) units.items[units.count++] = request->addresses[lane] / unit;
    for (unsigned i = 0; i < units.count; i++) {
        const unsigned char count = ++waiting[units.items[i] * unit / BANK_BYTES % BANK_COUNT];
        if (count > most) most = count;
    }
    return most;
}

static RequestCost shared_cost(const WarpRequest *request, AccessKind kind) {
    const unsigned together = lanes_together(request, kind);
    RequestCost cost = {0};
    for (unsigned first = 0; first < WARP_SIZE; first += together) {
        const Lanes group = request->lanes & ALL_LANES >> (WARP_SIZE - together) << first;
        cost.transactions += wavefronts(request, group, kind);
        cost.ideal += group != 0;
    }
    return cost;
}

RequestCost request_cost(const WarpRequest *request, Space space, AccessKind kind) {
    switch (space) {
    case SPACE_SHARED: return shared_cost(request, kind);
    case SPACE_LOCAL: return local_cost(request);
    case SPACE_CONSTANT: return (RequestCost){count_distinct(request, 1), 1};
    default: return global_cost(request);
    }
}
