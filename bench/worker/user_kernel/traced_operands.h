// Traces an output element in terms of the operands' rows and columns, however they lie in their buffers.
#pragma once

#include "bench/worker/measure/buffers.h"
#include "sim/trace.h"

// Starts tracing, with each operand as the array of its own number.
void traced_operands_mark(Simulator *simulator, const Job *job, const Buffers *buffers);

// `element`, and the indices in the trace, are those of dense row-major operands.
Trace traced_operands_read(const Simulator *simulator, const Buffers *buffers, size_t element);

// The inputs of which the element's block has loaded all that its sum needs. That tells a tile that is read wrongly
// from one that is filled wrongly.
Set traced_operands_loaded_whole(const Simulator *simulator, const Buffers *buffers, size_t element);
