// What the scheduler knows of each kind of GPU. Times are in clocks, and rates are for one multiprocessor and one
// clock.
#pragma once

#include "kernels/common/launch.cuh"

struct Architecture {
    int capability;                // it stands for later ones too, up to the next row
    double fma_f32, fma_f64;       // multiply-adds
    double tensor_f16, tensor_f64; // likewise
    double memory_bytes;
    double reduction_launch; // what a second kernel adds, however little it does
};

// Hopper's row was measured. The others have the published peak rates, and an estimate for a launch that cannot start
// early.
constexpr Architecture ARCHITECTURES[] = {
    {60, 64, 32, 0, 0, 8.5, 5000},      // P100
    {61, 128, 4, 0, 0, 8, 5000},        // GTX 10
    {70, 64, 32, 512, 0, 7, 5000},      // V100
    {75, 64, 2, 256, 0, 5, 5000},       // RTX 20, T4
    {80, 64, 32, 1024, 64, 9.5, 5000},  // A100
    {86, 128, 2, 256, 2, 5.5, 5000},    // RTX 30 and 40
    {90, 128, 64, 2048, 128, 12, 3600}, // H100, H200, B200
    {120, 128, 2, 256, 2, 4, 3600},     // RTX 50
};

inline const Architecture &architecture_of(int capability) {
    const Architecture *found = ARCHITECTURES;
    for (const Architecture &row : ARCHITECTURES)
        if (row.capability <= capability) found = &row;
    return *found;
}

// The time that so many bytes take through the card's memory.
inline double memory_clocks(const Job *job, size_t bytes) {
    return static_cast<double>(bytes) /
           (architecture_of(job->card.capability).memory_bytes * job->card.multiprocessors);
}
