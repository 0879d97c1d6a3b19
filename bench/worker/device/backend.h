// A device, as the code that verifies and times sees it. That code is the same for the CPU and a GPU.
#pragma once

#include "bench/host/parallel_for.h"
#include "bench/worker/protocol/protocol.h"

// Something to time: a variant's launch or a probe's.
typedef struct {
    bool (*run)(void *context, Error *error);
    void *context;
    bool waits; // for the GPU to finish, so that it cannot be queued ahead
} Action;

typedef enum {
    START_FIRST, // the action may never have run, and may have code to load
    START_COLD,  // with the GPU's cache cleared
    START_WARM,  // with the caches as the last launch left them
} Start;

typedef struct {
    double ms;
    double loading_ms; // with START_FIRST, how much of `ms` the device may have spent waiting for the host
} LaunchTime;

typedef struct Backend Backend;

// Each call but `time` and `wait` has finished its work when it returns. Hooks marked "GPU" are NULL for the CPU.
struct Backend {
    Job job; // the fields that every job on this device shares
    const ThreadTeam *team;
    Reason when_full;
    const DataRegion *region; // GPU: if not NULL, `allocate`, `release` and `copy` go through it

    size_t (*free_bytes)(Backend *backend);
    void *(*allocate)(Backend *backend, size_t bytes); // or NULL
    void (*release)(Backend *backend, void *buffer, size_t bytes);
    bool (*copy)(Backend *backend, void *to, const void *from, size_t bytes, Error *error); // to or from the host
    bool (*fill)(Backend *backend, void *buffer, size_t bytes, uint32_t word, Error *error);
    bool (*fingerprint)(Backend *backend, const void *buffer, size_t bytes, uint64_t *sum, Error *error);

    bool (*time)(Backend *backend, Action action, Start start, LaunchTime *timing, Error *error);
    void (*rest)(Backend *backend); // after a point, so that it leaves no mark on the next
    void (*close)(Backend *backend);

    // Says why the device cannot take the point's block or threads.
    Reason (*refuse)(Backend *backend, const Point *point, Error *error);

    bool (*pin)(void *buffer, size_t bytes);                 // GPU: host memory, for faster transfers
    void (*unpin)(void *buffer);                             // GPU
    void (*mark)(const char *name);                          // GPU: opens a profiler's range, or with NULL closes it
    void (*observe)(Backend *backend, Telemetry *telemetry); // GPU
    bool (*wait)(Backend *backend, Error *error);            // GPU: for actions that were run directly
    bool (*read_energy)(Backend *backend, double *joules);   // GPU
    bool (*met_bad_address)(void);                           // GPU
    bool (*begin_load)(Backend *backend, Error *error);      // GPU: before a run of launches
    bool (*end_load)(Backend *backend, Error *error);        // GPU: after it, to learn whether `rest` is needed
};

Backend *cpu_backend_open(const ThreadTeam *team);

// It fails in a build without CUDA.
bool gpu_backend_open(int index, const ThreadTeam *team, Backend **backend, Error *error);
