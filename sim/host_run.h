// The simulator as a checker: runs host code that uses it, and says what it saw.
#pragma once

#include "sim/report.h"
#include "sim/simulator.h"

// Forgets the last run's report and fault. Memory keeps its contents.
void sim_begin(Simulator *simulator, SimSettings settings);

// Calls `code`, which is cut short if it calls `exit`, or needs what the simulator cannot do.
void sim_run(Simulator *simulator, void (*code)(void *context), void *context);

// It grows until the next sim_begin: a copy to the host, for one, may add a finding.
const SimReport *sim_report(const Simulator *simulator);

// Gives an allocation a name for findings to use.
void sim_name(Simulator *simulator, const void *address, const char *name);

// Counts an allocation's bytes as not yet written, though they keep their values and may be read. The report says if
// any was.
void sim_watch_output(Simulator *simulator, const void *address);

// Whether a kernel or a copy has written all of these bytes since then.
bool sim_is_written(const Simulator *simulator, const void *address, size_t bytes);
