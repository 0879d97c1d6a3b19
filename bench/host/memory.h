// Large buffers on the host.
#pragma once

#include <stdint.h>

#include "bench/host/parallel_for.h"

// Page-aligned memory, or NULL. Linux grants far more than it has, so check memory_available first.
void *host_allocate(size_t bytes);

// Does nothing with NULL.
void host_release(void *buffer, size_t bytes);

void host_copy(const ThreadTeam *team, void *to, const void *from, size_t bytes);

// These take sizes that are multiples of four bytes.
void host_fill(const ThreadTeam *team, void *buffer, size_t bytes, uint32_t word);
uint64_t host_fingerprint(const ThreadTeam *team, const void *buffer, size_t bytes);
