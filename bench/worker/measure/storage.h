// Moves an operand between the verifier's form, which is dense, row-major and in the problem's type, and a user
// kernel's. Both copies are on the host.
#pragma once

#include "bench/worker/protocol/invocation.h"

// The verifier's form.
Storage storage_dense(Problem problem, Operand operand);

bool storage_is_dense(Storage storage, Problem problem, Operand operand);

// Leaves the padding as it is.
void storage_pack(Storage storage, Problem problem, Operand operand, void *stored, const void *dense);

// An element that still holds POISON is taken from `unwritten`, or if that is NULL, stays POISON in any type.
void storage_unpack(Storage storage, Problem problem, void *dense, const void *stored, const void *unwritten);
