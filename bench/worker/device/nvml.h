// One GPU through NVML, the library behind nvidia-smi. It comes with the driver, but some toolkits lack its header,
// so the few functions that we need are declared here and loaded at run time.
#pragma once

#include "bench/worker/protocol/protocol.h"

typedef struct Nvml Nvml;

// NULL if there is no NVML, or it does not know this GPU. It numbers GPUs differently from CUDA, hence the UUID.
Nvml *nvml_open(const char *uuid);

// Does nothing with NULL.
void nvml_close(Nvml *nvml);

bool nvml_driver_version(const Nvml *nvml, char *version, unsigned size);

// Merges the GPU's present state into `telemetry`, keeping the worst seen.
void nvml_observe(const Nvml *nvml, Telemetry *telemetry);

// A running total, which moves about ten times a second.
bool nvml_energy(const Nvml *nvml, double *joules);
