__global__ void pitched(const float *A, size_t pa, const float *B, size_t pb, float *C, size_t pc, int n) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= n || y >= n) return;
    const float *row = (const float *)((const char *)A + y * pa);
    float s = 0;
    for (int k = 0; k < n; k++) s += row[k] * ((const float *)((const char *)B + k * pb))[x];
    ((float *)((char *)C + y * pc))[x] = s;
}

void multiplyOnDevice(const float *hA, const float *hB, float *hC, int n) {
    float *A, *B, *C;
    size_t pa, pb, pc, width = n * sizeof(float);
    cudaMallocPitch(&A, &pa, width, n);
    cudaMallocPitch(&B, &pb, width, n);
    cudaMallocPitch(&C, &pc, width, n);
    cudaMemcpy2D(A, pa, hA, width, width, n, cudaMemcpyHostToDevice);
    cudaMemcpy2D(B, pb, hB, width, width, n, cudaMemcpyHostToDevice);
    pitched<<<dim3((n + 31) / 32, (n + 7) / 8), dim3(32, 8)>>>(A, pa, B, pb, C, pc, n);
    cudaMemcpy2D(hC, width, C, pc, width, n, cudaMemcpyDeviceToHost);
    cudaFree(A); cudaFree(B); cudaFree(C);
}
