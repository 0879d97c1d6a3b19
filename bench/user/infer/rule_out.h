// When no call is right, these rule out our own mistakes before the function is blamed.
#pragma once

#include "bench/user/infer/stages.h"

// The types in which an operation is checked. Courses set the simpler ones in integers too, which no variant takes.
Set checked_types(Op op);

// The operation that the function computes instead, or else one that it nearly computes or is named after; or OP_NONE.
Op find_other_operation(Inference work, Language language);

// Fails, and suggests --args, if the function is right with its two inputs exchanged. The exchange is never made
// silently, since it might hide a fault.
bool rule_out_exchange(Inference *work, Error *error);

// If the kernel's tile needs more threads than a block can have, makes that launch the one to judge.
bool find_oversized_tile(UserKernel *kernel, InferredCall *inferred, Error *error);

// Fails, and asks for --block and --grid, if the kernel may need a launch that was not tried.
bool rule_out_other_launches(UserKernel *kernel, const InferredCall *inferred, Error *error);
