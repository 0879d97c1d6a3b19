#include "bench/explain/advice.h"

#include "bench/explain/listing.h"
#include "bench/explain/pictures.h"

typedef struct {
    String statement, cure;
} Advice;

static bool is_scattered(Stride stride, const AccessProfile *access) {
    return stride.is_known && llabs(stride.bytes) > access->worst.bytes;
}

static bool is_close(Stride stride, const AccessProfile *access) {
    return stride.is_known && !is_scattered(stride, access);
}

// Whether far fewer requests to global memory would be scattered, were a warp to run along y.
static bool exchange_helps(const Profile *profile) {
    double along_x = 0, along_y = 0;
    for (const AccessProfile *access = profile->accesses; access < profile->accesses + profile->access_count;
         access++) {
        if (access->space != SPACE_GLOBAL) continue;
        along_x += is_scattered(access->strides[0], access) ? access->traffic.requests : 0;
        along_y += is_close(access->strides[1], access) ? 0 : access->traffic.requests;
    }
    return along_y < along_x / 2;
}

static const char *coalescing_cure(const Profile *profile, const AccessProfile *access) {
    const Stride x = access->strides[0], y = access->strides[1];
    if (!is_scattered(x, access) && profile->main.block[0] < PROFILE_LANES && is_scattered(y, access))
        return TR("Make the block 32 threads wide, as in 32x8. This one is so narrow that a warp spans many rows.");
    if (exchange_helps(profile))
        return TR("Exchange x and y, so that threadIdx.x steps through neighbouring elements: take from x the index "
                  "that now comes from y, and the reverse. The grid's sides change places too.");
    if (is_scattered(x, access) && is_close(y, access))
        return TR("Pass this array through a tile in shared memory, so that threadIdx.x runs along its rows. "
                  "Exchanging x and y would only scatter another array.");
    return TR("Let neighbouring threads take neighbouring elements: a thread for each column, or a warp for each row. "
              "From one flat index, take the column as the remainder and the row as the quotient.");
}

static Advice on_coalescing(const Explanation *about, const Bottleneck *found) {
    const AccessProfile *access = found->access;
    const Traffic *traffic = &access->traffic;
    return (Advice){trf(about->language,
                        "Accesses to %s are not coalesced: a warp touches %.3g sectors, where %.3g would do",
                        array_name(about, access).text, traffic->transactions / traffic->requests,
                        traffic->ideal / traffic->requests),
                    stringf("%s", tr(about->language, coalescing_cure(&about->profiled.profile, access)))};
}

static const char *padding_cure(const Profile *profile, const AccessProfile *access) {
    bool needs_alignment = false;
    for (size_t i = 0; i < profile->access_count; i++)
        needs_alignment |= profile->accesses[i].base == access->base && profile->accesses[i].is_vector;
    if (access->strides[0].bytes && llabs(access->strides[0].bytes) < SECTOR_BYTES)
        return TR(
            "Let neighbouring threads use neighbouring words: tile[t + i * threads], and not tile[t * count + i].");
    if (needs_alignment)
        return TR("Pad each row of the tile by 16 bytes: 4 floats, or 8 halves. Less would misalign its vector and "
                  "matrix accesses.");
    return TR("Pad the tile by one: make its rows one element longer, as in [32][33], so that a column lies across all "
              "the banks. Or let threadIdx.x be its last index.");
}

static Advice on_bank_conflicts(const Explanation *about, const Bottleneck *found) {
    const AccessProfile *access = found->access;
    const Traffic *traffic = &access->traffic;
    const char *cure = padding_cure(&about->profiled.profile, access);
    return (Advice){trf(about->language,
                        "Accesses to %s have bank conflicts: a request takes %.3g wavefronts, where %.3g would do",
                        array_name(about, access).text, traffic->transactions / traffic->requests,
                        traffic->ideal / traffic->requests),
                    stringf("%s", tr(about->language, cure))};
}

static Advice on_constant_memory(const Explanation *about, const Bottleneck *found) {
    const Traffic *traffic = &found->access->traffic;
    return (Advice){
        trf(about->language, "Constant memory serves one address at a time, and a warp asks %s for %.3g",
            array_name(about, found->access).text, traffic->transactions / traffic->requests),
        stringf("%s", tr(about->language, "Keep this array in global or shared memory. Constant memory suits "
                                          "what all threads read at once."))};
}

static Advice on_local_memory(const Explanation *about, const Bottleneck *found) {
    (void)found;
    return (Advice){trf(about->language,
                        "A thread's own array of %zu bytes is in local memory, which is as slow as global",
                        about->profiled.profile.main.local_bytes),
                    stringf("%s", tr(about->language,
                                     "An array stays in registers only if it is small and every index is a "
                                     "constant. Give its loops fixed bounds and #pragma unroll, or do without it."))};
}

static Advice on_repeated_writes(const Explanation *about, const Bottleneck *found) {
    const AccessProfile *access = found->access;
    const double each = access->traffic.lanes / (double)problem_elements(about->problem, OPERAND_OUT);
    const bool is_atomic = access->kind == ACCESS_ATOMIC;
    return (Advice){
        trf(about->language,
            is_atomic ? TR("At size %s, atomics update %s about %.0f times for each element of the output")
                      : TR("At size %s, it writes %s about %.0f times for each element of the output"),
            problem_size_text(about->problem).text, array_name(about, access).text, each),
        stringf("%s",
                tr(about->language,
                   is_atomic ? TR("Add up in a local variable, and then within the block, so that few atomics remain.")
                   : about->profiled.profile.main.launches > 2
                       ? TR("Move the loop of launches into the kernel, and keep the sum in a local variable.")
                       : TR("Keep the sum in a local variable, and store it once after the loop.")))};
}

static Advice on_prints(const Explanation *about, const Bottleneck *found) {
    return (Advice){
        trf(about->language, "The kernel prints, about %.0f times in a launch", found->line->work.prints),
        stringf("%s", tr(about->language,
                         "Stop printing before you time it: each call passes through a buffer to the host."))};
}

static Advice on_f64(const Explanation *about, const Bottleneck *found) {
    (void)found;
    return (Advice){
        trf(about->language, "Arithmetic on %s values is done in double", word_name(&type_words, about->problem.type)),
        trf(about->language,
            "Declare the sum as float, and write 0.5f and sqrtf for 0.5 and sqrt. On this card double is "
            "%d times slower, besides the conversions; on a GeForce, 32 or 64 times.",
            about->gpu.f64_slowdown)};
}

static Advice on_divergence(const Explanation *about, const Bottleneck *found) {
    (void)found;
    return (Advice){
        trf(about->language, "Branches leave %.0f%% of the lanes idle",
            100 * profile_ratios(&about->profiled.profile).idle_share),
        stringf("%s",
                tr(about->language,
                   "A warp runs each side of a branch in turn. Give all its threads work: a sum that one "
                   "thread makes alone can be a tree. If the idle ones are past the edge, try a larger --size."))};
}

static Advice on_small_block(const Explanation *about, const Bottleneck *found) {
    (void)found;
    const Residency on = explanation_residency(about);
    return (Advice){
        trf(about->language, "With a block size of %d, a multiprocessor runs %d threads, and has room for %d",
            on.threads, on.threads * on.occupancy.blocks, about->gpu.multiprocessor.threads),
        stringf("%s",
                tr(about->language, "Use a larger block, of whole warps: 128 to 512 threads, as in 32x8 or 256x1."))};
}

static Advice on_occupancy(const Explanation *about, const Bottleneck *found) {
    (void)found;
    const Residency on = explanation_residency(about);
    const KernelProfile *kernel = &about->profiled.profile.main;
    const bool by_shared = on.occupancy.limit == SIM_LIMIT_SHARED;
    return (Advice){
        trf(about->language,
            by_shared ? TR("Occupancy is only %d%%, since a block takes %zu bytes of shared memory")
                      : TR("Occupancy is only %d%%, since a thread takes %zu registers"),
            100 * on.resident_warps / on.most_warps, by_shared ? kernel->shared_bytes : (size_t)kernel->registers),
        stringf("%s", tr(about->language,
                         by_shared ? TR("Declare no more shared memory than the block uses, or use a larger block. Too "
                                        "few warps cannot hide the waits for memory.")
                                   : TR("Keep fewer values in each thread, or cap its registers with "
                                        "__launch_bounds__. Too few warps cannot hide the waits for memory.")))};
}

static Advice on_spills(const Explanation *about, const Bottleneck *found) {
    (void)found;
    const KernelProfile *kernel = &about->profiled.profile.main;
    return (Advice){
        trf(about->language, "A thread's values do not fit in its %d registers, and %zu bytes spill to local memory",
            kernel->registers, kernel->spilled_bytes),
        stringf("%s",
                tr(about->language, "Relax __launch_bounds__ or -maxrregcount, or keep fewer values in each thread."))};
}

static Advice on_small_grid(const Explanation *about, const Bottleneck *found) {
    (void)found;
    const Residency on = explanation_residency(about);
    const double threads = on.blocks * on.threads, outputs = (double)problem_elements(about->problem, OPERAND_OUT);
    const char *cure =
        about->profiled.profile.main.launches > 2 ? TR("Do the work of all the launches in one, with a larger grid.")
        : threads < outputs
            ? TR("Launch more blocks, with less for each thread to do: a thread for each element of the output.")
            : TR("Share each element's sum among several threads, such as a warp, or solve a larger problem.");
    return (Advice){trf(about->language, "Too few threads have work: %.0f, where the card has room for %d", threads,
                        about->gpu.card.multiprocessors * about->gpu.multiprocessor.threads),
                    stringf("%s", tr(about->language, cure))};
}

static const struct {
    Advice (*advise)(const Explanation *about, const Bottleneck *found);
    void (*draw)(const Explanation *about, const Bottleneck *found);
} kinds[BOTTLENECK_COUNT] = {
    [BOTTLENECK_UNCOALESCED] = {on_coalescing, draw_request},
    [BOTTLENECK_BANK_CONFLICTS] = {on_bank_conflicts, draw_request},
    [BOTTLENECK_CONSTANT_MEMORY] = {on_constant_memory, draw_request},
    [BOTTLENECK_LOCAL_MEMORY] = {on_local_memory, draw_lanes},
    [BOTTLENECK_REPEATED_WRITES] = {on_repeated_writes, draw_request},
    [BOTTLENECK_PRINTS] = {on_prints, draw_lanes},
    [BOTTLENECK_F64] = {on_f64, draw_lanes},
    [BOTTLENECK_DIVERGENCE] = {on_divergence, draw_lanes},
    [BOTTLENECK_SMALL_BLOCK] = {on_small_block, draw_residency},
    [BOTTLENECK_OCCUPANCY] = {on_occupancy, draw_residency},
    [BOTTLENECK_SPILLS] = {on_spills, draw_residency},
    [BOTTLENECK_SMALL_GRID] = {on_small_grid, draw_grid},
};

String bottleneck_statement(const Explanation *explanation, const Bottleneck *bottleneck) {
    const String statement = kinds[bottleneck->kind].advise(explanation, bottleneck).statement;
    if (!bottleneck->access && !bottleneck->line) return statement;
    const ProfileLine line = bottleneck->access ? bottleneck->access->line : bottleneck->line->line;
    return stringf("%s (%s)", statement.text, explanation_cite(explanation, line).text);
}

// Says why the global access that is furthest above its ideal is no finding.
static void print_tolerated(const Explanation *explanation) {
    const double least_noticed = 1.5;
    const Profile *profile = &explanation->profiled.profile;
    const AccessProfile *worst = NULL;
    double most = 0;
    for (const AccessProfile *access = profile->accesses; access < profile->accesses + profile->access_count;
         access++) {
        const Traffic *traffic = &access->traffic;
        if (access->space == SPACE_GLOBAL && traffic->transactions >= least_noticed * traffic->ideal &&
            traffic->transactions - traffic->ideal > most)
            worst = access, most = traffic->transactions - traffic->ideal;
    }
    if (!worst) return;
    puts(trf(explanation->language,
             scattered_sectors(worst) > 0
                 ? TR("Accesses to %s are above their ideal, but are a small part of the work (%s).")
                 : TR("Accesses to %s are above their ideal, but take no more sectors than a coalesced warp does, so "
                      "they cost little (%s)."),
             array_name(explanation, worst).text, explanation_cite(explanation, worst->line).text)
             .text);
}

void print_bottlenecks(const Explanation *explanation) {
    const Bottlenecks found = bottlenecks_find(explanation);
    const Language language = explanation->language;
    FOR_EACH (one, &found) {
        printf("\n%td. %s.\n", one - found.items + 1, bottleneck_statement(explanation, one).text);
        kinds[one->kind].draw(explanation, one);
        printf("   %s\n", trf(language, "Cure: %s", kinds[one->kind].advise(explanation, one).cure.text).text);
    }
    if (found.count > 0) return;
    printf("\n%s\n", tr(language, "Result: nothing stands out."));
    print_tolerated(explanation);
    const Problem problem = explanation->problem;
    const double least_loads = problem_bytes(problem) / (double)type_size(problem.type) / (problem_terms(problem));
    if (profile_ratios(&explanation->profiled.profile).global_loads_per_fma > fmax(0.9, 8 * least_loads))
        puts(tr(language,
                "Its threads load the same values many times over. Tiles in shared memory are the next step."));
}
