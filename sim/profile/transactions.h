// What one request of a warp costs. The rules are those of every card since compute capability 7.0, and the GPU suite
// holds them to Nsight Compute's counts.
#pragma once

#include "sim/profile.h"

typedef struct {
    unsigned transactions, ideal;
} RequestCost;

RequestCost request_cost(const WarpRequest *request, Space space, AccessKind kind);
