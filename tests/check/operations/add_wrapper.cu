__global__ void kernel(float *a, float *b, float *c, int n) {
    int i = threadIdx.x + blockDim.x * blockIdx.x;
    c[i] = a[i] + b[i];
}
void vecAdd(float *ha, float *hb, float *hc, int n) {
    float *a, *b, *c;
    int size = n * sizeof(float);
    cudaMalloc(&a, size), cudaMalloc(&b, size), cudaMalloc(&c, size);
    cudaMemcpy(a, ha, size, cudaMemcpyHostToDevice);
    cudaMemcpy(b, hb, size, cudaMemcpyHostToDevice);
    kernel<<<(n + 255) / 256, 256>>>(a, b, c, n);
    cudaMemcpy(hc, c, size, cudaMemcpyDeviceToHost);
    cudaFree(a), cudaFree(b), cudaFree(c);
}
