__global__ void kern(const float *a, const float *b, float *c, int n) {
    int r = blockIdx.y * blockDim.y + threadIdx.y, q = blockIdx.x * blockDim.x + threadIdx.x;
    if (r >= n || q >= n) return;
    float s = 0;
    for (int k = 0; k < n; k++) s += a[r * n + k] * b[k * n + q];
    c[r * n + q] = s;
}

void MatrixMultiplication(float *M, float *N, float *P, int Width) {
    int size = Width * Width * sizeof(float);
    float *Md, *Nd, *Pd;
    cudaMalloc((void **)&Md, size);
    cudaMemcpy(Md, M, size, cudaMemcpyHostToDevice);
    cudaMalloc((void **)&Nd, size);
    cudaMemcpy(Nd, N, Width * sizeof(float), cudaMemcpyHostToDevice);
    cudaMalloc((void **)&Pd, size);
    kern<<<dim3((Width + 15) / 16, (Width + 15) / 16), dim3(16, 16)>>>(Md, Nd, Pd, Width);
    cudaMemcpy(P, Pd, size, cudaMemcpyDeviceToHost);
    cudaFree(Md); cudaFree(Nd); cudaFree(Pd);
}
