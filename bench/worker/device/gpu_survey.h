// Which GPUs there are, or why there are none.
#pragma once

#include "bench/worker/protocol/protocol.h"

// It fails in a build without CUDA.
bool gpu_survey(Survey *survey, Error *error);

bool gpu_describe(int index, Gpu *gpu, Error *error);
