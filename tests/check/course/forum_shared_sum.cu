__global__ void mul3d(const float *A, const float *B, float *C, int n)
{
    __shared__ float sum;
    if (threadIdx.x == 0) sum = 0;
    __syncthreads();
    for (int k = threadIdx.x; k < n; k += blockDim.x)
        sum += A[blockIdx.y * n + k] * B[k * n + blockIdx.x];
    __syncthreads();
    if (threadIdx.x == 0) C[blockIdx.y * n + blockIdx.x] = sum;
}

void multiply(const float *A, const float *B, float *C, int n)
{
    mul3d<<<dim3(n, n), 32>>>(A, B, C, n);
}
