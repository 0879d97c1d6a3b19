// A user kernel's behaviour at one size. Each question is answered by changing one thing that should not matter (what
// the output held, what lies beside the inputs, or nothing at all) and seeing whether the output changes too.
#pragma once

#include "bench/worker/measure/worker.h"
#include "bench/worker/user_kernel/loaded_kernel.h"

bool observe_kernel(Worker *worker, LoadedKernel *loaded, const Request *request, Observation *observation,
                    Error *error);
