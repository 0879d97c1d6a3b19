// The tuned gemm in f32, for a variant that leaves some products to it.
#pragma once

#include "kernels/common/launch.cuh"

extern "C" const Code gemm_tuned_f32;

// The scheduler's estimate of its time.
double tuned_f32_clocks(const Job *job);
