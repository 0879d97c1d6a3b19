#pragma once

#include "core/probe.h"

// Ends with a probe that has no name.
extern const Probe cpu_probes[];

bool cpu_fma_f32(const Job *job, double *flops, Error *error);
bool cpu_fma_f64(const Job *job, double *flops, Error *error);
bool cpu_fma_i32(const Job *job, double *flops, Error *error);
