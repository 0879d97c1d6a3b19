// Calls of cudart and cuBLAS, right and wrong. It prints what each gives, which must be the same from the stand-in and
// from the real libraries. With an argument, it shows the aftermath of that kernel's fault instead.
#include <cassert>
#include <cstdio>
#include <cstring>
#include <cublas_v2.h>

constexpr size_t BYTES = 1024, COUNT = BYTES / sizeof(float);
__constant__ float weights[4];

__global__ void idle() {}
__global__ __launch_bounds__(64) void bounded() {}

__global__ void fault(char kind, int *data) {
    if (kind == 'a') *reinterpret_cast<int *>(16) = 1; // NOLINT(clang-analyzer-core.FixedAddressDereference)
    if (kind == 'm') *reinterpret_cast<int *>(reinterpret_cast<char *>(data) + 2) = 1;
    if (kind == 't') __trap();
    assert(kind != 's');
}

static void show(const char *call, cudaError_t status) {
    const cudaError_t kept = cudaGetLastError();
    printf("%s: %s (%s), then %s\n", call, cudaGetErrorName(status), cudaGetErrorString(status),
           cudaGetErrorName(kept));
}
#define SHOW(...) show(#__VA_ARGS__, __VA_ARGS__)
#define SHOW_LAUNCH(kernel, ...) show(#kernel " " #__VA_ARGS__, (kernel<<<__VA_ARGS__>>>(), cudaPeekAtLastError()))

static void show_values(const char *name, const float *on_device) {
    float values[24];
    cudaMemcpy(values, on_device, sizeof values, cudaMemcpyDeviceToHost);
    printf("%s:", name);
    for (const float value : values) printf(" %g", value);
    puts("");
}

static void copies(float *host, float *device, float *pinned) {
    SHOW(cudaMemcpy(device, host, BYTES, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(device, host, BYTES, cudaMemcpyDefault));
    SHOW(cudaMemcpy(device, host, BYTES, cudaMemcpyDeviceToHost));
    SHOW(cudaMemcpy(host, device, BYTES, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(host, device, BYTES, cudaMemcpyDeviceToDevice));
    SHOW(cudaMemcpy(host, device, BYTES, cudaMemcpyHostToHost));
    SHOW(cudaMemcpy(host, host + 8, 16, cudaMemcpyDeviceToHost));
    SHOW(cudaMemcpy(device, device + 8, 16, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(device, device + 8, 16, cudaMemcpyDeviceToHost));
    SHOW(cudaMemcpy(pinned, device, BYTES, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(device, pinned, BYTES, cudaMemcpyDeviceToHost));
    SHOW(cudaMemcpy(device + 1, host, BYTES, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(host, device + 1, BYTES, cudaMemcpyDeviceToHost));
    SHOW(cudaMemcpy(nullptr, host, BYTES, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(nullptr, nullptr, 0, cudaMemcpyHostToDevice));
    // NOLINTNEXTLINE(clang-analyzer-optin.core.EnumCastOutOfRange): that is what it tests
    SHOW(cudaMemcpy(device, host, BYTES, static_cast<cudaMemcpyKind>(7)));
    SHOW(cudaMemset(device, 0, BYTES + 1));
    SHOW(cudaMemset(host, 0, BYTES));
    SHOW(cudaMemcpy2D(device, 32, host, 16, 12, 3, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy2D(device, 8, host, 16, 12, 3, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy2D(device, 512, host, 16, 12, 3, cudaMemcpyHostToDevice));
    SHOW(cudaMemset2D(device + 4, 32, 0, 8, 2));
    show_values("after the copies", device);
    SHOW(cudaMemcpyToSymbol(weights, host, 16));
    SHOW(cudaMemcpyToSymbol(weights, host, 16, 4));
    SHOW(cudaMemcpyToSymbol(weights, host, 16, 0, cudaMemcpyDeviceToHost));
    SHOW(cudaMemcpyToSymbol(static_cast<const void *>("weights"), host, 16));
    SHOW(cudaMemcpyFromSymbol(device, weights, 8, 8, cudaMemcpyDeviceToDevice));
    show_values("after the symbols", device);
}

static void allocations(float *host, float *device, float *pinned) {
    void *more = nullptr;
    size_t pitch = 0;
    SHOW(cudaMalloc(&more, size_t{1} << 50));
    SHOW(cudaMalloc(&more, 0));
    SHOW(cudaMallocPitch(&more, &pitch, 600, 3));
    printf("pitch: %zu\n", pitch);
    SHOW(cudaFree(more));
    show("cudaFree again", cudaFree(more));
    SHOW(cudaFree(nullptr));
    SHOW(cudaFree(host));
    SHOW(cudaFree(device + 1));
    SHOW(cudaFree(pinned));
    SHOW(cudaFreeHost(device));
}

static void launches() {
    SHOW_LAUNCH(idle, 1, 1024);
    SHOW_LAUNCH(idle, 1, 1025);
    SHOW_LAUNCH(idle, 1, dim3(1, 1, 65));
    SHOW_LAUNCH(idle, 0, 32);
    SHOW_LAUNCH(idle, 1, 0);
    SHOW_LAUNCH(idle, dim3(1, 65536), 1);
    SHOW_LAUNCH(idle, 1, 1, 49152);
    SHOW_LAUNCH(idle, 1, 1, 49153);
    SHOW_LAUNCH(bounded, 1, 65);
    SHOW(cudaFuncSetAttribute(idle, cudaFuncAttributeMaxDynamicSharedMemorySize, 1 << 20));
    SHOW(cudaFuncSetAttribute(idle, cudaFuncAttributeMaxDynamicSharedMemorySize, 1 << 16));
    SHOW_LAUNCH(idle, 1, 1, 1 << 16);
    SHOW(cudaSetDevice(99));
}

static void events() {
    cudaStream_t stream = nullptr;
    cudaEvent_t start = nullptr, end = nullptr;
    float ms = 0;
    SHOW(cudaStreamCreate(&stream));
    SHOW(cudaEventCreate(&start));
    SHOW(cudaEventCreate(&end));
    SHOW(cudaEventRecord(start, stream));
    show("an event that was never recorded", cudaEventElapsedTime(&ms, start, end));
    SHOW(cudaEventRecord(end, stream));
    SHOW(cudaEventSynchronize(end));
    SHOW(cudaEventElapsedTime(&ms, start, end));
    SHOW(cudaEventRecord(nullptr));
    SHOW(cudaEventDestroy(start));
    SHOW(cudaStreamDestroy(stream));
}

static void products(const float *host, float *device) {
    const float two = 2, one = 1, *a = device + 32, *b = device + 64;
    cublasHandle_t handle = nullptr;
    cublasCreate(&handle);
    cublasSetVector(COUNT, sizeof(float), host, 1, device, 1);
    const cublasStatus_t statuses[] = {
        cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_T, 3, 4, 5, &two, a, 4, b, 6, &one, device, 5),
        cublasSgemm(handle, CUBLAS_OP_T, CUBLAS_OP_N, 2, 3, 4, &one, a, 4, b, 5, &two, device + 2, 7),
        cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, 3, 4, 5, &two, a, 2, b, 6, &one, device, 5),
        cublasSgemv(handle, CUBLAS_OP_N, 3, 4, &two, a, 5, b, 2, &one, device, -3),
        cublasSgemv(handle, CUBLAS_OP_T, 3, 4, &one, a, 3, b, -1, &two, device + 9, 1),
        cublasSaxpy(handle, 7, &two, a, 2, device + 1, 3),
        cublasSaxpy(nullptr, 7, &two, a, 2, device, 3),
    };
    printf("cuBLAS statuses:");
    for (const cublasStatus_t status : statuses) printf(" %d", status);
    puts("");
    show_values("after cuBLAS", device);
    cublasDestroy(handle);
}

static void aftermath(const char *kind, float *device) {
    fault<<<1, 1>>>(*kind, reinterpret_cast<int *>(device));
    show(kind, cudaDeviceSynchronize());
    printf("%s, then cudaMalloc: %s\n", kind, cudaGetErrorName(cudaMalloc(&device, 4)));
}

int main(int count, char **words) {
    float host[2 * COUNT], *device = nullptr, *pinned = nullptr;
    for (size_t i = 0; i < 2 * COUNT; i++) host[i] = static_cast<float>(i * i % 7);
    if (cudaMalloc(&device, BYTES) || cudaMallocHost(&pinned, BYTES)) return 1;
    if (count > 1) return aftermath(words[1], device), 0;
    copies(host, device, pinned);
    allocations(host, device, pinned);
    launches();
    events();
    products(host, device);
}
