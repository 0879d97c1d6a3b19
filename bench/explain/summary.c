#include "bench/explain/summary.h"

static void print_resources(const Explanation *explanation) {
    static const char *const limits[] = {[SIM_LIMIT_THREADS] = TR("the threads that a multiprocessor holds"),
                                         [SIM_LIMIT_BLOCKS] = TR("the blocks that a multiprocessor holds"),
                                         [SIM_LIMIT_REGISTERS] = TR("registers"),
                                         [SIM_LIMIT_SHARED] = TR("shared memory")};
    const KernelProfile *kernel = &explanation->profiled.profile.main;
    const Language language = explanation->language;
    const Residency on = explanation_residency(explanation);
    puts((kernel->registers
              ? trf(language, "Registers: %d for each thread, as compiled for sm_%d. Spills: %zu bytes.",
                    kernel->registers, kernel->capability, kernel->spilled_bytes)
              : stringf("%s", tr(language, "Registers: not known, since this build has no machine code.")))
             .text);
    puts(trf(language, "Shared memory: %zu bytes for each block.", kernel->shared_bytes).text);
    puts(trf(language, "Occupancy: %d%%, or %d of %d warps, limited by %s.", 100 * on.resident_warps / on.most_warps,
             on.resident_warps, on.most_warps, tr(language, limits[on.occupancy.limit]))
             .text);
    const double launched = (double)kernel->grid[0] * kernel->grid[1] * kernel->grid[2];
    const int room = on.occupancy.blocks * explanation->gpu.card.multiprocessors;
    const String blocks = launched > on.blocks ? trf(language, "%.0f, of which %.0f have work", launched, on.blocks)
                                               : stringf("%.0f", launched);
    puts((on.waves >= 1
              ? trf(language, "Blocks in the grid: %s. The card holds %d at once, so they fill it %.1f times over.",
                    blocks.text, room, on.waves)
              : trf(language, "Blocks in the grid: %s. The card holds %d at once, so they do not fill it.", blocks.text,
                    room))
             .text);
}

static void print_coverage(const Explanation *explanation) {
    const Profiled *profiled = &explanation->profiled;
    const Profile *profile = &profiled->profile;
    const Language language = explanation->language;
    if (profile->kernel_count > 1)
        puts(trf(language, "It launches %zu kernels. The registers, the occupancy and the grid are the longest one's.",
                 profile->kernel_count)
                 .text);
    if (*profiled->implementation.text)
        puts(trf(language, "This is its code for compute capability 8.0: %s.", profiled->implementation.text).text);
    if (profiled->calls_library) puts(tr(language, "What it has cuBLAS do is not counted."));
    if (profile->is_cut)
        puts(tr(language, "A block is too long to follow at this size, so only its start was counted. A smaller --size "
                          "shows every line."));
    else if (profile->blocks_run < profile->blocks)
        puts(trf(language, "The counts are scaled up from a sample of the blocks: %zu of %zu.",
                 (size_t)profile->blocks_run, (size_t)profile->blocks)
                 .text);
}

void print_summary(const Explanation *explanation) {
    const Ratios ratios = profile_ratios(&explanation->profiled.profile);
    const Language language = explanation->language;
    printf("\n%s\n", trf(language, "Lanes that branches leave idle: %.0f%%.", 100 * ratios.idle_share).text);
    if (!isnan(ratios.global_loads_per_fma))
        puts(trf(language, "Loads per multiply-add: %.3g from global memory, and %.3g from shared.",
                 ratios.global_loads_per_fma, ratios.shared_loads_per_fma)
                 .text);
    print_resources(explanation);
    print_coverage(explanation);
}
