// Small pictures of a bottleneck, in plain text on stdout.
#pragma once

#include "bench/explain/bottlenecks.h"

// The words that one warp touches, in rows of 128 bytes: four sectors, or once across the banks.
void draw_request(const Explanation *explanation, const Bottleneck *bottleneck);

// The lanes of one warp that take part.
void draw_lanes(const Explanation *explanation, const Bottleneck *bottleneck);

// The lanes of a block's last warp, and the warps on one multiprocessor.
void draw_residency(const Explanation *explanation, const Bottleneck *bottleneck);

// The multiprocessors that get a block, and the warps on one of them.
void draw_grid(const Explanation *explanation, const Bottleneck *bottleneck);
