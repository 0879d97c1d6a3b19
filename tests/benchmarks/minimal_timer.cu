// A second opinion on gemmlab's timer, sharing no code with it: minimal_timer gemm|gemv|gemv-t|axpy M N
//
// It prints the median time in ms of a cuBLAS f32 routine with a cold cache. Each sample is queued behind a
// cache-clearing read and a short, fixed pause, which keep the host ahead of the GPU. Samples are taken one at a time:
// with more work queued behind it, even an empty pair of events reads 0.6 µs longer.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

#include <cublas_v2.h>

#define CHECK(call)                                                                                                    \
    if ((call) != 0) std::fprintf(stderr, "failed: %s\n", #call), std::exit(1)

static __global__ void randomise(float *values, size_t count) {
    const size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
    if (i < count) values[i] = static_cast<float>(static_cast<int>((i * i * 2654435761u + i) >> 7)) * 0x1p-31f;
}

static __global__ void read_through(float *values) {
    if (values[size_t{blockIdx.x} * blockDim.x + threadIdx.x] > 2) values[0] = 0;
}

// Without it, the time would include the tail of the clearing read, which is up to a microsecond.
static __global__ void pause_briefly() {
    const long long begun = clock64();
    while (clock64() - begun < 60000) continue;
}

static float *random_array(size_t count) {
    float *values = nullptr;
    CHECK(cudaMalloc(&values, count * sizeof(float)));
    randomise<<<static_cast<unsigned>(count / 256 + 1), 256>>>(values, count);
    return values;
}

int main(int argc, char **argv) {
    if (argc != 4) return std::fprintf(stderr, "usage: minimal_timer gemm|gemv|gemv-t|axpy M N\n"), 2;
    const std::string op = argv[1];
    const int m = std::stoi(argv[2]), n = std::stoi(argv[3]);
    const size_t count = static_cast<size_t>(m) * n, sweep = size_t{1} << 26;
    const float one = 1, zero = 0;
    const float *a = random_array(count), *b = random_array(count);
    float *c = random_array(count), *other = random_array(sweep);
    cublasHandle_t blas;
    CHECK(cublasCreate(&blas));

    constexpr int WARM_UPS = 5, SAMPLES = 101;
    cudaEvent_t start, stop;
    CHECK(cudaEventCreate(&start));
    CHECK(cudaEventCreate(&stop));
    std::vector<float> ms(WARM_UPS + SAMPLES);
    for (float &sample : ms) {
        read_through<<<sweep / 256, 256>>>(other);
        pause_briefly<<<1, 1>>>();
        CHECK(cudaEventRecord(start));
        if (op == "gemm") CHECK(cublasSgemm(blas, CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &one, b, n, a, n, &zero, c, n));
        if (op == "gemv") CHECK(cublasSgemv(blas, CUBLAS_OP_T, n, m, &one, a, n, b, 1, &zero, c, 1));
        if (op == "gemv-t") CHECK(cublasSgemv(blas, CUBLAS_OP_N, n, m, &one, a, n, b, 1, &zero, c, 1));
        if (op == "axpy") CHECK(cublasSaxpy(blas, n, &one, a, 1, c, 1));
        CHECK(cudaEventRecord(stop));
        CHECK(cudaDeviceSynchronize());
        CHECK(cudaEventElapsedTime(&sample, start, stop));
    }
    ms.erase(ms.begin(), ms.begin() + WARM_UPS);
    std::sort(ms.begin(), ms.end());
    std::printf("%g\n", ms[SAMPLES / 2]);
}
