#pragma once

#include "bench/worker/protocol.h"

bool gpu_describe(int index, Gpu *gpu, Error *error);
