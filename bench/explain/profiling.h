// Has a worker profile a user kernel or a built-in variant.
#pragma once

#include "bench/explain/explanation.h"
#include "bench/user/infer/entry_point.h"

// The steps that a profile may take. The simulator takes 5 to 10 million a second while it counts.
typedef enum { STEPS_FOR_ROW = 1 << 15, STEPS_FOR_CHECK = 1 << 18, STEPS_FOR_EXPLAIN = 1 << 22 } ProfileSteps;

// Each takes the problem, the card and the language from the explanation, and fills in the rest.
bool profile_built_in(Supervisor *supervisor, const Point *point, ProfileSteps steps, Explanation *explanation,
                      Error *error);
bool profile_call(UserKernel *kernel, const Call *call, int gpu, ProfileSteps steps, Explanation *explanation,
                  Error *error);

// At the size that is pinned, or else at the operation's usual one, or failing that at one that the function can take.
// `block` is {0, 0} for its own.
bool profile_entry(EntryPoint *entry, const Filters *pinned, Block block, ProfileSteps steps, Explanation *explanation,
                   Error *error);

// The GPU in use, or the assumed one if there is none.
Gpu context_gpu(const CheckContext *context);
