__global__ void vectorAdd(const double *a, const double *b, double *c, int n) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x)
        c[i] = a[i] + a[i];
}
