// What a variant is given, and what it must provide. docs/architecture.md shows how to add one.
#pragma once

#include "core/shape.h"
#include "core/words.h"

// What a launcher may need to know of the GPU.
typedef struct {
    int capability; // 90 for 9.0
    int multiprocessors;
    int threads_per_multiprocessor;
} Card;

// What a kernel takes of a multiprocessor, for the block that it was launched with.
typedef struct {
    int registers; // 0 until a kernel is recorded
    size_t shared_bytes;
    int occupancy_pct;
} Resources;

// The share of a multiprocessor's warps that `blocks` blocks of `threads` threads take. A part of a warp takes it all.
static inline int occupancy_pct(Card card, int blocks, int threads) {
    const int warps = (threads + 31) / 32;
    return 100 * blocks * warps * 32 / card.threads_per_multiprocessor;
}

// A launch is timed whole, unless it marks laps. That is for a runtime that makes the stream wait for the host between
// kernels. It calls `mark` just before and just after it queues each one, and its time is the sum of those laps.
typedef struct Laps {
    void (*mark)(struct Laps *laps);
} Laps;

// One problem, ready to run. The pointers are aligned to 256 bytes, and are device pointers for a GPU variant
// that has no DataRegion.
typedef struct {
    size_t m, n, k;
    const void *first, *second; // the inputs, in the order of the operation's formula
    double scalar;              // stands in for `first` where that is a single number
    void *out;
    void *scratch; // what scratch_bytes asked for; its contents are unspecified
    void *library; // what the variant's library opened

    int threads; // CPU only

    Block block; // GPU only, from here on
    int gpu;     // CUDA's index
    void *stream;
    Card card;
    Laps *laps;
    Resources *resources; // if not NULL, the first kernel launched is recorded here
} Job;

// For a runtime that keeps a variant's buffers on the GPU itself, and moves them there and back, as OpenACC does.
// The addresses that these take and return are the GPU's.
typedef struct {
    void *(*allocate)(size_t bytes); // or NULL
    void (*release)(void *buffer, size_t bytes);
    void (*copy)(void *to, const void *from, size_t bytes); // to or from the host
    // Changes the job's pointers to those by which the runtime knows the buffers. Launches follow, and then `leave`.
    void (*enter)(Job *job);
    void (*leave)(Job *job);
} DataRegion;

// One variant of one operation in one type. Only `launch` is required.
typedef struct {
    // Says why it cannot run the job, whose pointers are not yet set.
    bool (*supports)(const Job *job, Error *error);
    size_t (*scratch_bytes)(const Job *job);
    // Set-up that does not touch the operands. It is not timed.
    bool (*prepare)(const Job *job, Error *error);
    // All work on the operands, which is what gets timed. On a GPU, it is queued on the job's stream.
    bool (*launch)(const Job *job, Error *error);
    // Which of gemmlab's implementations runs the job, where there are several; or NULL if its library does the work.
    const char *(*path)(const Job *job);
    const DataRegion *region;
    bool uses_tensor_cores; // on cards that have them for this type
    bool waits;             // for the GPU before it returns, and may use any stream
    bool may_remember;      // its last answer, for all we know, so its time is confirmed on new inputs
    bool splits;            // each number into parts for the tensor cores, so that it works under the `split` ceiling
    int precision;          // the bits of each operand that it keeps, or 0 for all. It is verified to these.
} Code;

// A library that a worker loads once, when a variant first needs it.
typedef struct {
    // `description` gets its name and version.
    bool (*open)(const Job *job, void **library, ShortText *description, Error *error);
    void (*close)(void *library);
    // Optional. Says why its GPU code would run on the host instead, in which case no point of it is measured.
    bool (*offloads)(Error *error);
} Library;

// The axis of a sweep, besides the size, that a variant responds to.
typedef enum { KNOB_NONE, KNOB_BLOCK, KNOB_THREADS } Knob;

// What the variants of one name have in common, whatever the operation.
typedef struct {
    const char *name;
    Device device;
    Knob knob;
    const Library *library; // or NULL
    const char *lesson;
    bool is_guest; // it is a user's own
} Family;

typedef struct {
    const Family *family;
    Op op;
    Set types;
    // By type; NULL in a build that leaves the variant out. It has a place for all that a Set can hold, so that a new
    // type does not change the layout.
    const Code *code[8 * sizeof(Set)];
} Variant;

// A shared object adds variants by defining an array `gemmlab_variants`, ended by one with no family. The array's
// symbol carries the number of this layout of Variant, so that a plugin built for another is never misread.
#define gemmlab_variants gemmlab_variants_2
#define PLUGIN_TABLE "gemmlab_variants_2"
