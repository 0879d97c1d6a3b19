#include "bench/explain/explanation.h"

#include <string.h>

#include "core/counts.h"

Gpu assumed_gpu(void) {
    return (Gpu){"A100", .card = {SIM_CAPABILITY, SIM_MULTIPROCESSORS, SIM_MULTIPROCESSOR_THREADS},
                 .multiprocessor = SIM_MULTIPROCESSOR, .f64_slowdown = 2};
}

#define ANY_ACCESS (SET(ACCESS_LOAD) | SET(ACCESS_STORE) | SET(ACCESS_ATOMIC))

static Traffic profile_traffic(const Profile *profile, Set spaces, Set kinds) {
    Traffic total = {0};
    for (const AccessProfile *access = profile->accesses; access < profile->accesses + profile->access_count; access++)
        if (spaces & SET(access->space) && kinds & SET(access->kind)) total = traffic_add(total, access->traffic);
    return total;
}

Workload profile_work(const Profile *profile) {
    Workload total = {0};
    for (size_t i = 0; i < profile->line_count; i++) total = work_add(total, profile->lines[i].work);
    return total;
}

static double ratio(double count, double total) { return total > 0 ? count / total : (double)NAN; }

Ratios profile_ratios(const Profile *profile) {
    const Traffic global = profile_traffic(profile, SET(SPACE_GLOBAL), ANY_ACCESS);
    const Traffic shared = profile_traffic(profile, SET(SPACE_SHARED), ANY_ACCESS);
    const Workload work = profile_work(profile);
    return (Ratios){ratio(global.transactions, global.requests),
                    ratio(global.transactions, global.ideal),
                    ratio(shared.transactions, shared.ideal),
                    ratio(profile_traffic(profile, SET(SPACE_GLOBAL), SET(ACCESS_LOAD)).lanes, work.multiply_adds),
                    ratio(profile_traffic(profile, SET(SPACE_SHARED), SET(ACCESS_LOAD)).lanes, work.multiply_adds),
                    ratio(work.idle_lanes, work.lanes + work.idle_lanes)};
}

Residency explanation_residency(const Explanation *explanation) {
    const KernelProfile *kernel = &explanation->profiled.profile.main;
    const Gpu *gpu = &explanation->gpu;
    Residency residency = {(int)(kernel->block[0] * kernel->block[1] * kernel->block[2])};
    residency.warps = (int)divide_up((size_t)residency.threads, PROFILE_LANES);
    residency.occupancy =
        sim_occupancy(gpu->multiprocessor, kernel->registers, residency.threads, kernel->shared_bytes);
    residency.resident_warps = residency.occupancy.blocks * residency.warps;
    residency.most_warps = gpu->multiprocessor.threads / PROFILE_LANES;
    residency.blocks = kernel->working_blocks;
    residency.waves = residency.blocks / fmax(1, residency.occupancy.blocks) / gpu->card.multiprocessors;
    return residency;
}

const SourceFile *explanation_source(const Explanation *explanation, unsigned file) {
    const Source *source = explanation->source;
    return source ? source_find_named(source, explanation->profiled.profile.files[file]) : NULL;
}

String explanation_path(const Explanation *explanation, unsigned file) {
    const SourceFile *own = explanation_source(explanation, file);
    const char *path = own ? own->path : explanation->profiled.profile.files[file];
    for (const char *ours; !explanation->source && (ours = strstr(path, "/kernels/"));) path = ours + 1;
    return stringf("%s", path);
}

String explanation_cite(const Explanation *explanation, ProfileLine line) {
    return stringf("%s:%u", explanation_path(explanation, line.file).text, line.number);
}
