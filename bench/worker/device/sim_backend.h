// The simulator as a device. It gives no times.
#pragma once

#include "bench/worker/device/backend.h"
#include "sim/host_run.h"

// That of a loaded module, or NULL if the module is for a real GPU.
Simulator *module_simulator(void *module);

Backend *sim_backend_open(Simulator *simulator, const ThreadTeam *team);

// Runs host code that uses the simulator. It fails if the code was cut short, or met a fault.
bool simulate(Simulator *simulator, Action action, Error *error);
