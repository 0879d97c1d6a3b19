// One profiled launch, and the figures that follow from it.
#pragma once

#include "bench/user/scan/source.h"
#include "bench/worker/protocol/protocol.h"
#include "core/string_value.h"

typedef struct {
    Problem problem;
    Gpu gpu;
    const Source *source; // the user's files, or NULL for a built-in variant
    Language language;
    Profiled profiled;
} Explanation;

// The card that the simulator stands for.
Gpu assumed_gpu(void);

Workload profile_work(const Profile *profile);

// Each is NAN if the kernel has nothing of the kind.
typedef struct {
    double sectors_per_request, excess_sector_factor, bank_conflict_factor;
    double global_loads_per_fma, shared_loads_per_fma;
    double idle_share; // of the lanes, through branches
} Ratios;

Ratios profile_ratios(const Profile *profile);

// How the main kernel sits on the card.
typedef struct {
    int threads, warps; // of a block
    SimOccupancy occupancy;
    int resident_warps, most_warps; // on a multiprocessor
    double blocks;                  // that have work
    double waves;                   // how many times over its blocks fill the card
} Residency;

Residency explanation_residency(const Explanation *explanation);

// The user's file that has this number in the profile, or NULL.
const SourceFile *explanation_source(const Explanation *explanation, unsigned file);

// As the user typed it, or from the root of our sources.
String explanation_path(const Explanation *explanation, unsigned file);

// As in "mine.cu:7".
String explanation_cite(const Explanation *explanation, ProfileLine line);
