__global__ void tiles(const float *A, const float *B, float *C, int n) {
    extern __shared__ float buffer[];
    float *sa = buffer, *sb = buffer + 16 * 16;
    int tx = threadIdx.x, ty = threadIdx.y, i = blockIdx.y * 16 + ty, j = blockIdx.x * 16 + tx;
    float acc = 0;
    for (int s = 0; s < n; s += 16) {
        sa[ty * 16 + tx] = i < n && s + tx < n ? A[i * n + s + tx] : 0;
        sb[ty * 16 + tx] = j < n && s + ty < n ? B[(s + ty) * n + j] : 0;
        __syncthreads();
        for (int k = 0; k < 16; k++) acc += sa[ty * 16 + k] * sb[k * 16 + tx];
        __syncthreads();
    }
    if (i < n && j < n) C[i * n + j] = acc;
}

void matmul(const float *A, const float *B, float *C, int n) {
    dim3 grid((n + 15) / 16, (n + 15) / 16), block(16, 16);
    tiles<<<grid, block, 2 * 16 * 16>>>(A, B, C, n);
}
