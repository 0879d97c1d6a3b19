// cuBLAS between two OpenACC loops, as a whole program to start from. docs/openacc.md says how to build it.
#include <cublas_v2.h>
#include <openacc.h>
#include <stdio.h>
#include <stdlib.h>

enum { M = 300, N = 200, K = 100, QUEUE = 1 };

// C = A·B + 1, where the GPU makes A itself. All three are row-major.
static cublasStatus_t compute(cublasHandle_t handle, float *a, const float *b, float *c) {
    const float one = 1, zero = 0;
    cublasStatus_t status;
#pragma acc data create(a[:M * K]) copyin(b[:K * N]) copyout(c[:M * N])
    {
#pragma acc parallel loop present(a[:M * K]) async(QUEUE)
        for (int i = 0; i < M * K; i++) a[i] = (float)(i % 7);

#pragma acc host_data use_device(a, b, c) // the GPU's addresses; and B before A, for a column-major library
        status = cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, N, M, K, &one, b, N, a, K, &zero, c, N);

#pragma acc parallel loop present(c[:M * N]) async(QUEUE)
        for (int i = 0; i < M * N; i++) c[i] += 1;

#pragma acc wait(QUEUE) // before the end of the region copies C out
    }
    return status;
}

// Sums of small whole numbers are exact in any order.
static int count_wrong(const float *b, const float *c) {
    int wrong = 0;
    for (int i = 0; i < M; i++) {
        for (int j = 0; j < N; j++) {
            float sum = 1;
            for (int p = 0; p < K; p++) sum += (float)((i * K + p) % 7) * b[p * N + j];
            wrong += c[i * N + j] != sum;
        }
    }
    return wrong;
}

static int stop(const char *message) {
    fprintf(stderr, "%s\n", message);
    return EXIT_FAILURE;
}

int main(void) {
    static float a[M * K], b[K * N], c[M * N];
    for (int i = 0; i < K * N; i++) b[i] = (float)(i % 5);

    if (acc_get_device_type() != acc_device_nvidia) return stop("OpenACC would run on the host: see `gemmlab info`");
    acc_init(acc_device_nvidia); // first, so that cuBLAS joins OpenACC's CUDA context

    cublasHandle_t handle;
    cudaStream_t stream;
    if (cublasCreate(&handle) != CUBLAS_STATUS_SUCCESS || cudaStreamCreate(&stream) != cudaSuccess)
        return stop("cuBLAS cannot start");
    acc_set_cuda_stream(QUEUE, stream); // one stream for both; OpenACC owns it from here on
    if (cublasSetStream(handle, stream) != CUBLAS_STATUS_SUCCESS || compute(handle, a, b, c) != CUBLAS_STATUS_SUCCESS)
        return stop("cuBLAS failed");
    cublasDestroy(handle);

    const int wrong = count_wrong(b, c);
    printf("%d of %d elements are wrong\n", wrong, M * N);
    return wrong ? EXIT_FAILURE : EXIT_SUCCESS;
}
