// All that the host holds for one problem. It outlives a point, so the variants that follow get it for nothing.
#pragma once

#include "bench/verify/reference.h"

// Start it as {0}.
typedef struct {
    Inputs inputs[INPUTS_KIND_COUNT];
    SampledElements sampled[INPUTS_KIND_COUNT];
    void *got; // where an output is brought to be checked
} Fixture;

// What a fixture, and checking with it, take of the host's memory.
size_t fixture_bytes(Problem problem);

bool fixture_holds(const Fixture *fixture, Problem problem, uint32_t seed);

// Fills an empty fixture. Fails, leaving it empty, only for lack of memory.
bool fixture_make(Fixture *fixture, const ThreadTeam *team, Problem problem, uint32_t seed);

// From now on, results are held to this many bits of each operand: a variant's Code states them. 0 means all.
void fixture_set_precision(Fixture *fixture, int precision);

void fixture_free(Fixture *fixture);
