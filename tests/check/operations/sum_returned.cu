__global__ void partial(const float *x, float *total, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) atomicAdd(total, x[i]);
}
float gpuSum(const float *onDevice, int n) {
    float *total, result;
    cudaMalloc(&total, sizeof(float));
    cudaMemset(total, 0, sizeof(float));
    partial<<<(n + 255) / 256, 256>>>(onDevice, total, n);
    cudaMemcpy(&result, total, sizeof(float), cudaMemcpyDeviceToHost);
    cudaFree(total);
    return result;
}
