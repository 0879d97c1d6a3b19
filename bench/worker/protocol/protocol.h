// What the parent and a worker say to each other. Both are the same binary, so structs cross the channel as bytes.
//
// The parent sends a Request. The worker answers with any number of SIGNAL_LAUNCHING and SIGNAL_CHECKING, and then
// SIGNAL_REPLY followed by a Reply. SIGNAL_BAD_ADDRESS says that the GPU has met an illegal address.
#pragma once

#include "bench/worker/protocol/invocation.h"
#include "core/reason.h"
#include "core/stats.h"
#include "core/variant.h"
#include "sim/profile.h"

#define WORKER_COMMAND "__worker"

enum { MAX_SAMPLES = 1000, MAX_GPUS = 32, NOTE_SIZE = 256 };

// One thing to measure, which gives one row.
typedef struct {
    Kind kind;
    Device device;
    int gpu;      // CUDA's index
    size_t index; // of the variant in the registry, or of the probe among the device's
    Problem problem;
    Block block;
    int threads;
    Cache cache;
    Memory memory;
} Point;

typedef struct {
    uint32_t seed;
    double budget; // seconds of sampling for each point
    bool once, energy;
    size_t counted; // with `once`, this number follows COUNTED_RANGE as the name of the launch's range; or it is 0
} Method;

#define COUNTED_RANGE "gemmlab-point-"

// The worker samples by these rules, and the parent forecasts by them.
#define SINGLE_MS 1000.0     // a launch longer than this runs once
#define MIN_BUDGET_SHARE 0.4 // of the time budget is spent before sampling may end early
#define MAX_OVERRUN 10.0     // time budgets may go to a slow point, to get the samples that an interval needs

typedef enum {
    REQUEST_SURVEY,   // list the GPUs
    REQUEST_OPEN,     // start the point's device, and load its variant's library, which may give a reason to skip;
                      // so may the variant, if the point has a problem
    REQUEST_MEASURE,  // measure the point
    REQUEST_DESCRIBE, // give a user kernel's signature
    REQUEST_EXAMINE,  // observe a user kernel at the point
    REQUEST_MAIN,     // run the `main` of a user's file in the simulator
    REQUEST_PROFILE,  // count what each line of the point's kernels costs, in the simulator
} RequestKind;

typedef struct {
    RequestKind kind;
    Point point;
    Method method;
    Language language;     // of the reply's error
    Invocation invocation; // of a user kernel, which stands in for the point's variant
    CheckLevel level;
    bool runs_all_blocks; // in the simulator, if its limit allows
    size_t largest_side;  // of any matrix that the user kernel might take its operands for

    char folder[PATH_MAX]; // if the user's host code is watched, an empty one for it to run in; or ""
    char main_arguments[MESSAGE_SIZE];

    Card card; // that a profile is for
    uint64_t profile_steps;
} Request;

typedef enum { SIGNAL_LAUNCHING, SIGNAL_CHECKING, SIGNAL_BAD_ADDRESS, SIGNAL_REPLY } Signal;

// A signal is not repeated sooner than this, so a launch may begin this long after the last one sent.
#define SIGNAL_SECONDS 0.1

// A launch with all that surrounds it, by the host's stopwatch.
typedef struct {
    double alloc_ms, upload_ms, download_ms, total_ms;
} EndToEnd;

// The GPU's state while it was timed.
typedef struct {
    bool known;
    unsigned clock_mhz; // the lowest seen
    unsigned other_processes;
    bool has_desktop;
    char throttle[48], pcie[24];
} Telemetry;

typedef struct {
    Reason reason; // all that follows the note is meaningful only with REASON_NONE
    char note[NOTE_SIZE];
    ShortText library;
    Summary time;
    double samples[MAX_SAMPLES]; // in ms, in the order taken
    bool single, profiled;
    double error;    // of a point
    double work;     // of a probe
    double energy_j; // or 0
    EndToEnd end_to_end;
    Resources resources;
    Telemetry telemetry;
} Outcome;

typedef struct {
    Profile profile;
    ShortText implementation; // of a variant that has several, or ""
    bool goes_out_of_bounds;
    bool calls_library;
} Profiled;

typedef struct {
    char name[256], uuid[48];
    Card card;
    size_t memory_bytes, cache_bytes;
    SimMultiprocessor multiprocessor;
    int f64_slowdown; // against f32
} Gpu;

typedef struct {
    int count;
    Gpu gpus[MAX_GPUS];
    char driver[80];
    bool has_nvml;
} Survey;

typedef struct {
    bool ok;
    bool bad_address; // the supervisor sets it, if SIGNAL_BAD_ADDRESS came
    Error error;
    union {
        Survey survey;
        Outcome outcome;
        GemmlabSignature signature;
        Observation observation;
        Profiled profiled;
    };
} Reply;
