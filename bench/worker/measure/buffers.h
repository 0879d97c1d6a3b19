// A point's operands and scratch memory on its device, each between two guard zones.
#pragma once

#include "bench/verify/verify.h"
#include "bench/worker/device/backend.h"

// A user kernel has no scratch memory. If it takes the output's starting value apart from the output, that lies there.
enum { BUFFER_START = BUFFER_SCRATCH };

typedef struct {
    Backend *backend;
    Problem problem;
    size_t guard_bytes;               // a multiple of 256, which may be changed until they are allocated
    size_t bytes[BUFFER_COUNT];       // 0 for one that is not needed
    char *allocation[BUFFER_COUNT];   // the guard before it comes first
    uint64_t guards[BUFFER_COUNT][2]; // fingerprints
    uint64_t contents[BUFFER_COUNT];  // of the inputs
    Storage storage[BUFFER_COUNT];    // scratch memory has none
    double start_value;               // see Invocation
    bool is_in_place;                 // likewise
    const void *start;                // the values in BUFFER_START, if they are the operation's
} Buffers;

// Works out the sizes, and allocates nothing.
Buffers buffers_for(Backend *backend, Problem problem, size_t scratch_bytes);

// The same with the operands laid out as a user kernel wants them. Uploads and downloads convert them.
Buffers buffers_for_invocation(Backend *backend, Problem problem, const Invocation *invocation);

bool buffers_are_converted(const Buffers *buffers);

size_t buffers_total_bytes(const Buffers *buffers);

// Allocates those that are not yet. Fails only for lack of memory.
bool buffers_allocate(Buffers *buffers);
void buffers_release(Buffers *buffers);

// Fills every buffer and guard with POISON, but the inputs and their guards with `beside_inputs`.
bool buffers_poison(Buffers *buffers, uint32_t beside_inputs, Error *error);

bool buffers_upload(Buffers *buffers, const Inputs *inputs, Error *error);

// Records the inputs and guards as they are now, for buffers_inspect to compare with.
bool buffers_seal(Buffers *buffers, Error *error);

// Puts the output, and scratch memory, back as they were before any launch. An output that is not an input too is
// filled with `word`.
bool buffers_reset_output(Buffers *buffers, const Inputs *inputs, uint32_t word, Error *error);

bool buffers_output_fingerprint(Buffers *buffers, uint64_t *sum, Error *error);

bool buffers_download(Buffers *buffers, void *got, Error *error);

// Finds guards that were hit and inputs that were changed.
bool buffers_inspect(Buffers *buffers, Findings *findings, Error *error);

// Points a job at the buffers.
void buffers_attach(const Buffers *buffers, const Inputs *inputs, Job *job);
