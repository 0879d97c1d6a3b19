// What a machine can do at best, gathered from the rows of kind `ceiling`.
#pragma once

#include "core/row.h"

// The probes, as they are named in the `variant` column. Those of arithmetic are named after their Unit.
#define PROBE_FMA "fma"           // gflops of ordinary arithmetic in `type`
#define PROBE_TENSOR "tensor"     // gflops of the tensor cores in `type`; TF32 stands for f32
#define PROBE_SPLIT "split"       // gflops in `type` when the tensor cores make each product from several narrow ones
#define PROBE_READ "read"         // gbps of reading memory
#define PROBE_COPY "copy"         // gbps of copying, counting bytes read and bytes written
#define PROBE_LAUNCH "launch"     // median_ms of an empty kernel
#define PROBE_UPLOAD "upload"     // gbps from `memory` to the GPU
#define PROBE_DOWNLOAD "download" // gbps from the GPU to `memory`

// A share of the ceiling above this means that the data stayed in cache, or that a measurement is off.
#define CEILING_MARGIN 1.05

// The ceilings of one device; 0 where none was measured. Start it as {0}.
typedef struct {
    double gflops[UNIT_COUNT][TYPE_COUNT];
    double gbps;
} Ceilings;

// Takes in a row of that device, ignoring any that is not a ceiling of arithmetic or memory.
void ceilings_add(Ceilings *ceilings, const Row *row);

// The arithmetic ceiling of a kernel that uses `unit`, or 0 if that unit was not measured. One that has tensor cores
// can use the FMA units too.
double ceilings_gflops(const Ceilings *ceilings, Unit unit, Type type);

// Whether a timed point is above a ceiling by more than the margin, beyond what `cache_bytes` of cache can explain.
bool ceilings_exceeded(const Ceilings *ceilings, const Row *row, size_t cache_bytes);
