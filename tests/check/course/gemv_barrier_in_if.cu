__global__ void rowDot(const float *A, const float *x, float *y, int m, int n) {
    __shared__ float part[256];
    int tid = threadIdx.x;
    float t = 0;
    for (int j = tid; j < n; j += blockDim.x) t += A[blockIdx.x * n + j] * x[j];
    part[tid] = t;
    for (int s = blockDim.x / 2; s > 0; s /= 2) {
        if (tid < s) part[tid] += part[tid + s];
        __syncthreads();
    }
    if (tid == 0) y[blockIdx.x] = part[0];
}

void gemv(const float *A, const float *x, float *y, int m, int n) { rowDot<<<m, 256>>>(A, x, y, m, n); }
