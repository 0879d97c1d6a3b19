// How a user kernel is run in the simulator: its limits, and what a run of only some blocks can show.
#pragma once

#include "bench/verify/fixture.h"
#include "bench/worker/protocol/protocol.h"

SimSettings simulation_settings(const Request *request);
SimSettings simulation_settings_for_main(void);

// The element whose trace would teach the most. `got` started as zeros.
size_t simulation_element_to_trace(const Inputs *inputs, const void *got);

// Judges the elements that a sample of blocks has changed. `zeroed` and `filled` are the outputs of two runs, the first
// into zeros and the second into `fill`; the second may be NULL. A sample that leaves the first or the last element
// alone shows nothing, unless an element is wrong.
void simulation_judge_sample(const Inputs *inputs, const void *zeroed, const void *filled, uint32_t fill,
                             Observation *seen);
