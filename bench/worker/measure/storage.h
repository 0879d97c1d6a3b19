// Moves an operand between the verifier's form, which is dense, row-major and in the problem's type, and a user
// kernel's. Both copies are on the host.
#pragma once

#include "bench/worker/protocol/invocation.h"

// The verifier's form.
Storage storage_dense(Problem problem, Operand operand);

bool storage_is_dense(Storage storage, Problem problem, Operand operand);

size_t storage_index(Storage storage, size_t row, size_t column);

// Where an element of the buffer is in the verifier's form. Returns false for one in the padding.
bool storage_dense_index(Storage storage, Problem problem, Operand operand, size_t stored, size_t *dense);

// Leaves the padding as it is.
void storage_pack(Storage storage, Problem problem, Operand operand, void *stored, const void *dense);

// An element that still holds POISON is taken from `unwritten`, or if that is NULL, stays POISON in any type.
void storage_unpack(Storage storage, Problem problem, void *dense, const void *stored, const void *unwritten);
