__global__ void band(const float *a, const float *b, float *c, int rows, int n) {
    int r = blockIdx.y * blockDim.y + threadIdx.y, q = blockIdx.x * blockDim.x + threadIdx.x;
    if (r >= rows || q >= n) return;
    float s = 0;
    for (int k = 0; k < n; k++) s += a[r * n + k] * b[k * n + q];
    c[r * n + q] = s;
}

void streamedMultiply(const float *hA, const float *hB, float *hC, int n) {
    const int nStreams = 4, each = (n + nStreams - 1) / nStreams;
    float *A, *B, *C;
    size_t row = n * sizeof(float);
    cudaMalloc(&A, n * row); cudaMalloc(&B, n * row); cudaMalloc(&C, n * row);
    cudaMemcpy(B, hB, n * row, cudaMemcpyHostToDevice);
    cudaStream_t streams[nStreams];
    for (int i = 0; i < nStreams; i++) cudaStreamCreate(&streams[i]);
    for (int i = 0; i * each < n; i++) {
        int rows = min(each, n - i * each), at = i * each * n;
        cudaMemcpyAsync(A + at, hA + at, rows * row, cudaMemcpyHostToDevice, streams[i]);
        band<<<dim3((n + 15) / 16, (rows + 15) / 16), dim3(16, 16), 0, streams[i]>>>(A + at, B, C + at, rows, n);
        cudaMemcpyAsync(hC + at, C + at, rows * row, cudaMemcpyDeviceToHost, streams[i]);
    }
    cudaDeviceSynchronize();
    for (int i = 0; i < nStreams; i++) cudaStreamDestroy(streams[i]);
    cudaFree(A); cudaFree(B); cudaFree(C);
}
