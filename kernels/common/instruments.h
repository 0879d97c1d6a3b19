// The kernels that a worker measures and checks with. Each is queued on the job's stream.
#pragma once

#include "core/variant.h"

// Holds the stream until `*released`, in mapped host memory, equals `ticket`, or until 20 ms have passed.
bool gpu_gate(const Job *job, const volatile unsigned *released, unsigned ticket, Error *error);

// A multiprocessor's count of cycles, and the time at which it was read.
typedef struct {
    uint64_t cycles, nanoseconds;
} ClockReading;

// Writes the first multiprocessor's reading to mapped host memory, or nothing if that one is busy with other work.
bool gpu_read_clock(const Job *job, volatile ClockReading *reading, Error *error);

// Reads a buffer whose address and size are multiples of 16 bytes. `sink` is a word that it may write to.
bool gpu_read(const Job *job, const void *buffer, size_t bytes, void *sink, Error *error);

// Sets each 32-bit word of a buffer.
bool gpu_fill(const Job *job, void *buffer, size_t bytes, uint32_t word, Error *error);

// Adds a buffer's fingerprint, as core/hash.h defines it, to `*sum` in device memory.
bool gpu_fingerprint(const Job *job, const void *buffer, size_t bytes, unsigned long long *sum, Error *error);
