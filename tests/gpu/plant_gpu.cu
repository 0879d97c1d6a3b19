// GPU variants of f32 gemm with planted faults. Tests load them through GEMMLAB_PLUGIN.
#include <unistd.h>

#include "kernels/common/launch.cuh"

namespace {

enum class Fault { none, one_wrong, one_nan, tf32, skips_row, overrun, edits_input, illegal, hang };

__device__ float narrow(float value, Fault fault) {
    return fault == Fault::tf32 ? __uint_as_float((__float_as_uint(value) + 0x1000) & ~0x1fffu) : value;
}

__device__ unsigned long long nanoseconds() {
    unsigned long long now;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
    return now;
}

__device__ void spin(unsigned long long duration) {
    const unsigned long long begun = nanoseconds();
    while (nanoseconds() - begun < duration) continue;
}

__global__ void gemm(const float *a, const float *b, float *c, size_t m, size_t n, size_t k, Fault fault) {
    const size_t row = blockIdx.y * blockDim.y + threadIdx.y, column = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= m - (fault == Fault::skips_row) || column >= n) return;
    float sum = 0;
    for (size_t p = 0; p < k; p++) sum += narrow(a[row * k + p], fault) * narrow(b[p * n + column], fault);
    c[row * n + column] = sum;

    if (row != m / 3 || column != n / 3) return;
    if (fault == Fault::one_wrong) c[row * n + column] += 1;
    if (fault == Fault::one_nan) c[row * n + column] = nanf("");
    if (fault == Fault::overrun) c[m * n] = 0;
    if (fault == Fault::edits_input) const_cast<float *>(a)[0] = 0;
    if (fault == Fault::illegal) c[size_t{1} << 40] = 0;
    if (fault == Fault::hang) spin(3'000'000'000); // it ends by itself, so the GPU is never left stuck
}

template <Fault FAULT, unsigned SIDE = 16>
bool run(const Job *job, Error *error) {
    const Operands<float> data = operands<float>(job);
    const Grid grid = {divide_up(job->n, SIDE), divide_up(job->m, SIDE), {SIDE, SIDE}};
    return launch(job, error, gemm, grid, data.first, data.second, data.out, job->m, job->n, job->k, FAULT);
}

bool first_only(const Job *job, Error *error) {
    static int launches;
    return launches++ > 0 || run<Fault::none>(job, error);
}

// Right, but the host takes two milliseconds to get to the launch.
bool dawdles(const Job *job, Error *error) {
    usleep(2000);
    return run<Fault::none>(job, error);
}

// Right, but waits for its own stream, which a gate that never gave up would block for ever.
bool synchronises(const Job *job, Error *error) {
    return run<Fault::none>(job, error) && cuda_ok(cudaStreamSynchronize(stream_of(job)), error);
}

__global__ void idle(unsigned long long duration) { spin(duration); }

// Right, with a millisecond of idling in each lap, and ten after it.
template <int LAPS>
bool in_laps(const Job *job, Error *error) {
    for (int lap = 0; lap < LAPS; lap++) {
        job->laps->mark(job->laps);
        if (!run<Fault::none>(job, error) || !launch(job, error, idle, {1, 1, 1}, 1'000'000ull)) return false;
        job->laps->mark(job->laps);
        if (!launch(job, error, idle, {1, 1, 1}, 10'000'000ull)) return false;
    }
    return true;
}

// Right, but its work follows a lap that it never ends.
bool open_lap(const Job *job, Error *error) {
    for (int mark = 0; mark < 3; mark++) job->laps->mark(job->laps);
    return run<Fault::none>(job, error);
}

// Writes one f16 too many. If C has an odd number, that one shares a word with the last.
bool half_overrun(const Job *job, Error *error) {
    return cuda_ok(cudaMemsetAsync(job->out, 0, (job->m * job->n + 1) * sizeof(uint16_t), stream_of(job)), error);
}

Variant plant(const char *name, bool (*launcher)(const Job *, Error *), Type type = TYPE_F32) noexcept {
    static Family families[16];
    static Code codes[16];
    static int count;
    families[count] = {name, DEVICE_GPU, KNOB_NONE, nullptr, "planted"};
    codes[count].launch = launcher;
    Variant variant = {&families[count], OP_GEMM, SET(type)};
    variant.code[type] = &codes[count++];
    return variant;
}

} // namespace

extern "C" const Variant gemmlab_variants[] = {
    plant("one_wrong", run<Fault::one_wrong>),
    plant("one_nan", run<Fault::one_nan>),
    plant("tf32", run<Fault::tf32>),
    plant("skips_row", run<Fault::skips_row>),
    plant("overrun", run<Fault::overrun>),
    plant("edits_input", run<Fault::edits_input>),
    plant("illegal", run<Fault::illegal>),
    plant("hang", run<Fault::hang>),
    plant("refused", run<Fault::none, 64>),
    plant("first_only", first_only),
    plant("dawdles", dawdles),
    plant("synchronises", synchronises),
    plant("two_laps", in_laps<2>),
    plant("five_laps", in_laps<5>),
    plant("open_lap", open_lap),
    plant("half_overrun", half_overrun, TYPE_F16),
    {},
};
