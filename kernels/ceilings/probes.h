#pragma once

#include "core/probe.h"

// Ends with a probe that has no name.
extern const Probe gpu_probes[];

bool gpu_empty_kernel(const Job *job, double *work, Error *error);
bool gpu_fma_f32(const Job *job, double *flops, Error *error);
bool gpu_fma_f64(const Job *job, double *flops, Error *error);
bool gpu_fma_i32(const Job *job, double *flops, Error *error);
bool gpu_tensor_f64(const Job *job, double *flops, Error *error);
bool gpu_tensor_tf32(const Job *job, double *flops, Error *error);
bool gpu_tensor_f16(const Job *job, double *flops, Error *error);
bool gpu_tensor_bf16(const Job *job, double *flops, Error *error);
bool gpu_split_f32(const Job *job, double *flops, Error *error);
bool gpu_split_i32(const Job *job, double *flops, Error *error);
