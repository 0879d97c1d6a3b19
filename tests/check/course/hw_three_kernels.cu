__global__ void init(float *v, float value, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) v[i] = value;
}

__global__ void mm_naive(const float *A, const float *B, float *C, int n) {
    int i = blockIdx.y * blockDim.y + threadIdx.y, j = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n || j >= n) return;
    float s = 0;
    for (int k = 0; k < n; k++) s += A[i * n + k] * B[k * n + j];
    C[i * n + j] = s;
}

__global__ void mm_unrolled(const float *A, const float *B, float *C, int n) {
    int i = blockIdx.y * blockDim.y + threadIdx.y, j = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n || j >= n) return;
    float s = 0;
    int k = 0;
    for (; k + 3 < n; k += 4) {
        s += A[i * n + k] * B[k * n + j];
        s += A[i * n + k + 1] * B[(k + 1) * n + j];
        s += A[i * n + k + 2] * B[(k + 1) * n + j];
        s += A[i * n + k + 3] * B[(k + 3) * n + j];
    }
    for (; k < n; k++) s += A[i * n + k] * B[k * n + j];
    C[i * n + j] = s;
}
