// A user kernel at one size, with the buffers and inputs to launch it again and again.
#pragma once

#include "bench/worker/measure/buffers.h"
#include "bench/worker/measure/worker.h"
#include "bench/worker/user_kernel/loaded_kernel.h"

typedef struct {
    Worker *worker;
    LoadedKernel *loaded;
    Fixture *fixture;
    Job job;
    Buffers buffers;
    Observation *seen;
    Simulator *simulator; // or NULL
    SimSettings settings;
    const Request *request;
} Examination;

// Two small, finite values, for `which` of 0 and 1. A NaN would survive `+=`, and would spoil `0 * C`.
uint32_t output_fill(Type type, int which);

// Fills the output and launches, on the operands that are in the buffers already.
bool examination_launch(Examination *exam, const Inputs *inputs, uint32_t fill, Start start, Error *error);

// One launch from a clean start, which leaves the output in the fixture. `guard` is what lies beside the inputs.
bool examination_run(Examination *exam, InputsKind kind, uint32_t fill, uint32_t guard, Error *error);

// Whether an element of that output still holds what it started with.
bool examination_is_unchanged(const Examination *exam, uint32_t fill, size_t index);
