#include "kernels/common/launch.cuh"

extern "C" {
#include "core/hash.h"
#include "kernels/common/instruments.h"
}

namespace {

constexpr unsigned THREADS = 256, READS_EACH = 4;

__device__ size_t thread_index() { return size_t{blockIdx.x} * blockDim.x + threadIdx.x; }
__device__ size_t thread_count() { return size_t{gridDim.x} * blockDim.x; }

__device__ unsigned long long nanoseconds() {
    unsigned long long now;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
    return now;
}

// It must give up by itself: the host may be stuck in a call that waits for this very stream.
__global__ void gate(const volatile unsigned *released, unsigned ticket) {
    const unsigned long long deadline = nanoseconds() + 20'000'000;
    while (*released != ticket && nanoseconds() < deadline) continue;
}

// Each multiprocessor has a count of its own, and a block cannot choose where it runs. So there is a block for each.
__global__ void read_clock(volatile ClockReading *reading) {
    unsigned multiprocessor;
    asm volatile("mov.u32 %0, %%smid;" : "=r"(multiprocessor));
    if (multiprocessor != 0) return;
    const uint64_t cycles = clock64(), now = nanoseconds();
    reading->cycles = cycles;
    reading->nanoseconds = now;
}

__global__ void read_all(const uint4 *buffer, size_t count, unsigned *sink) {
    const size_t first = size_t{blockIdx.x} * THREADS * READS_EACH + threadIdx.x;
    uint4 values[READS_EACH] = {};
    for (unsigned i = 0; i < READS_EACH; i++)
        if (first + i * THREADS < count) values[i] = buffer[first + i * THREADS];
    unsigned sum = 0;
    for (const uint4 &value : values) sum += value.x + value.y + value.z + value.w;
    if (sum == 1) *sink = sum; // hardly ever, but the compiler must keep the loads to find out
}

__global__ void fill(uint32_t *words, size_t count, uint32_t word) {
    for (size_t i = thread_index(); i < count; i += thread_count()) words[i] = word;
}

__global__ void fingerprint(const uint32_t *words, size_t count, unsigned long long *sum) {
    unsigned long long mine = 0;
    for (size_t i = thread_index(); i < count; i += thread_count()) mine += fingerprint_term(words[i], i);
    for (unsigned distance = 16; distance > 0; distance /= 2) mine += __shfl_down_sync(~0u, mine, distance);
    if (threadIdx.x % 32 == 0) atomicAdd(sum, mine);
}

Grid striding_grid(const Job *job, size_t count) {
    return {smaller(count / THREADS + 1, 8 * job->card.multiprocessors), 1, THREADS};
}

} // namespace

bool gpu_gate(const Job *job, const volatile unsigned *released, unsigned ticket, Error *error) {
    return launch(job, error, gate, {1, 1, 1}, released, ticket);
}

bool gpu_read_clock(const Job *job, volatile ClockReading *reading, Error *error) {
    return launch(job, error, read_clock, {static_cast<size_t>(job->card.multiprocessors), 1, 1}, reading);
}

bool gpu_read(const Job *job, const void *buffer, size_t bytes, void *sink, Error *error) {
    const size_t count = bytes / sizeof(uint4);
    return launch(job, error, read_all, {divide_up(count, THREADS * READS_EACH), 1, THREADS},
                  static_cast<const uint4 *>(buffer), count, static_cast<unsigned *>(sink));
}

bool gpu_fill(const Job *job, void *buffer, size_t bytes, uint32_t word, Error *error) {
    const size_t count = bytes / sizeof word;
    return launch(job, error, fill, striding_grid(job, count), static_cast<uint32_t *>(buffer), count, word);
}

bool gpu_fingerprint(const Job *job, const void *buffer, size_t bytes, unsigned long long *sum, Error *error) {
    const size_t count = bytes / sizeof(uint32_t);
    return launch(job, error, fingerprint, striding_grid(job, count), static_cast<const uint32_t *>(buffer), count,
                  sum);
}
