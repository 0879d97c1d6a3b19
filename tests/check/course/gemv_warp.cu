#define WARP 32

__device__ __forceinline__ float warpReduceSum(float v) {
    for (int offset = WARP / 2; offset > 0; offset /= 2) v += __shfl_down_sync(0xffffffff, v, offset);
    return v;
}

__global__ void sgemv_warp(const float *__restrict__ mat, const float *__restrict__ vec, float *__restrict__ res, int M, int N) {
    int row = blockIdx.x;
    if (row >= M) return;
    float partial = 0.f;
    for (int col = threadIdx.x; col < N; col += blockDim.x) partial += mat[row * N + col] * vec[col];
    partial = warpReduceSum(partial);
    if (threadIdx.x == 0) res[row] = partial;
}

void run_sgemv(const float *mat, const float *vec, float *res, int M, int N) {
    sgemv_warp<<<M, WARP>>>(mat, vec, res, M, N);
}
