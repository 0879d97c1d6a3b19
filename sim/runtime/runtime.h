// A stand-in for cudart, on the simulator. It is compiled against the headers of the toolkit that compiles the user's
// file, since its structures differ between versions. Each call has done its work when it returns, so streams and
// events have nothing to order. A call that is missing here fails to link, and is reported as unsupported.
#pragma once

#include <cuda_runtime_api.h>

#include "sim/simulator.h"

// The process's one simulator. The program that loads a module finds it by this name.
Simulator *gemmlab_simulator(void);

// Keeps a failure for cudaGetLastError. Once a kernel's fault has been met, every call gives that instead.
cudaError_t runtime_result(cudaError_t status);

// For a call that waits for the GPU, and so meets any fault.
cudaError_t runtime_wait(void);

// The device's address of a __device__ or __constant__ variable, given the host's; or NULL.
void *runtime_symbol(const void *symbol);
