// Costs are in cycles of one multiprocessor. It issues four steps in a cycle, and serves about one request, wavefront
// or scattered sector. Each kind of waste is weighed against what the kernel would cost with none.
#include "bench/explain/bottlenecks.h"

static const double STEPS_PER_CYCLE = 4, MEMORY_BYTES_PER_CYCLE = 12, PRINT_CYCLES = 2000, LEAST_F64_CYCLES = 1.5;

// A bottleneck with a lower weight is not reported.
static const double LEAST_WEIGHT = 1.3;

// The edges of a matrix and the last steps of a reduction idle some lanes in any kernel.
static const double USUAL_IDLE_SHARE = 0.35;

// A grid that leaves the card idle matters once each warp has this much to do.
static const double LONG_WARP_STEPS = 2048;

static const double USUAL_WRITES_PER_OUTPUT = 8;

double scattered_sectors(const AccessProfile *access) {
    const Traffic *traffic = &access->traffic;
    const double dense = traffic->requests * PROFILE_LANES * access->worst.bytes / SECTOR_BYTES;
    return fmax(0, traffic->transactions - dense);
}

typedef struct {
    double cycles, worst_cycles;
    const AccessProfile *access;
    const LineProfile *line;
} Waste;

static void add_waste(Waste *waste, double cycles, const AccessProfile *access, const LineProfile *line) {
    waste->cycles += cycles;
    if (cycles > waste->worst_cycles) *waste = (Waste){waste->cycles, cycles, access, line};
}

// Adds the access's wasted cycles to `wastes`, and returns its useful ones.
static double weigh_access(const Explanation *explanation, const AccessProfile *access, Waste *wastes) {
    const Traffic *traffic = &access->traffic;
    const double excess = traffic->transactions - traffic->ideal;
    const double outputs = (double)problem_elements(explanation->problem, OPERAND_OUT);
    if (access->space == SPACE_LOCAL)
        return add_waste(&wastes[BOTTLENECK_LOCAL_MEMORY], traffic->transactions / 2, access, NULL), 0;
    if (access->space == SPACE_CONSTANT) return add_waste(&wastes[BOTTLENECK_CONSTANT_MEMORY], excess, access, NULL), 0;
    if (access->space == SPACE_SHARED)
        return add_waste(
                   &wastes[access->kind == ACCESS_ATOMIC ? BOTTLENECK_REPEATED_WRITES : BOTTLENECK_BANK_CONFLICTS],
                   excess, access, NULL),
               traffic->ideal;
    // An atomic takes a cycle for each lane, and a store goes through to the L2 cache.
    if (access->kind != ACCESS_LOAD && traffic->lanes > USUAL_WRITES_PER_OUTPUT * outputs)
        add_waste(&wastes[BOTTLENECK_REPEATED_WRITES],
                  access->kind == ACCESS_ATOMIC ? traffic->lanes : traffic->transactions, access, NULL);
    add_waste(&wastes[BOTTLENECK_UNCOALESCED], scattered_sectors(access), access, NULL);
    return fmax(traffic->requests, traffic->ideal / 4);
}

// Returns the cycles of a kernel that wastes nothing.
static double weigh_wastes(const Explanation *explanation, Waste *wastes) {
    const Profile *profile = &explanation->profiled.profile;
    const Workload work = profile_work(profile);
    const double idle_share = profile_ratios(profile).idle_share;
    const double f64_cycles = fmax(LEAST_F64_CYCLES, explanation->gpu.f64_slowdown / STEPS_PER_CYCLE);
    double cycles = work.steps / STEPS_PER_CYCLE;
    for (size_t i = 0; i < profile->access_count; i++)
        cycles += weigh_access(explanation, &profile->accesses[i], wastes);
    const double idle_cycles = idle_share > USUAL_IDLE_SHARE ? cycles * idle_share : 0;
    for (const LineProfile *line = profile->lines; line < profile->lines + profile->line_count; line++) {
        add_waste(&wastes[BOTTLENECK_PRINTS], line->work.prints * PRINT_CYCLES, NULL, line);
        if (explanation->problem.type != TYPE_F64)
            add_waste(&wastes[BOTTLENECK_F64], line->work.f64_steps * f64_cycles, NULL, line);
        if (idle_cycles > 0)
            add_waste(&wastes[BOTTLENECK_DIVERGENCE], idle_cycles * line->work.idle_lanes / work.idle_lanes, NULL,
                      line);
    }
    // printf takes its arguments as doubles, in local memory.
    if (wastes[BOTTLENECK_PRINTS].cycles > cycles)
        wastes[BOTTLENECK_LOCAL_MEMORY] = wastes[BOTTLENECK_F64] = (Waste){0};
    return cycles - idle_cycles + problem_bytes(explanation->problem) / MEMORY_BYTES_PER_CYCLE;
}

// Occupancy hides the latency of memory. A kernel with many multiply-adds for each load needs less of it.
static double occupancy_needed(const Profile *profile) {
    const Ratios ratios = profile_ratios(profile);
    const double loads = ratios.global_loads_per_fma + ratios.shared_loads_per_fma;
    return isnan(loads) ? 0.6 : 0.6 * fmin(1, fmax(0.2, loads));
}

static void weigh_launch(const Explanation *explanation, Bottleneck *all) {
    const Profile *profile = &explanation->profiled.profile;
    const Residency on = explanation_residency(explanation);
    const double needed = occupancy_needed(profile), occupancy = fmax(1, on.resident_warps) / on.most_warps;
    const double multiprocessors = explanation->gpu.card.multiprocessors;
    all[BOTTLENECK_SMALL_BLOCK].weight = (double)on.warps * PROFILE_LANES / on.threads;
    if (on.occupancy.limit == SIM_LIMIT_BLOCKS)
        all[BOTTLENECK_SMALL_BLOCK].weight *= fmax(1, 1.25 * needed / occupancy);
    else if (on.occupancy.limit != SIM_LIMIT_THREADS)
        all[BOTTLENECK_OCCUPANCY].weight = needed / occupancy;

    if (profile->main.registers) // the words spilled, over the registers in use
        all[BOTTLENECK_SPILLS].weight +=
            (double)profile->main.spilled_bytes / sizeof(uint32_t) / profile->main.registers;

    const double warps = on.blocks * on.warps, launches = profile->main.launches;
    const double shortage =
        fmax(multiprocessors / on.blocks, fmin(needed, occupancy) * on.most_warps * multiprocessors / warps);
    if (shortage > 3 && (profile->main.steps / warps > LONG_WARP_STEPS || launches > shortage))
        all[BOTTLENECK_SMALL_GRID].weight = shortage;
}

static int compare_weights(const void *left, const void *right) {
    const Bottleneck *a = left, *b = right;
    return a->weight != b->weight ? (a->weight < b->weight) - (a->weight > b->weight) : (int)a->kind - (int)b->kind;
}

Bottlenecks bottlenecks_find(const Explanation *explanation) {
    Waste wastes[BOTTLENECK_COUNT] = {{0}};
    Bottlenecks found = {0};
    const double cycles = weigh_wastes(explanation, wastes);
    for (BottleneckKind kind = 0; kind < BOTTLENECK_COUNT; kind++)
        found.items[kind] =
            (Bottleneck){kind, 1 + wastes[kind].cycles / cycles, wastes[kind].access, wastes[kind].line};
    weigh_launch(explanation, found.items);
    qsort(found.items, BOTTLENECK_COUNT, sizeof *found.items, compare_weights);
    while (found.count < MAX_BOTTLENECKS && found.items[found.count].weight >= LEAST_WEIGHT) found.count++;
    return found;
}
