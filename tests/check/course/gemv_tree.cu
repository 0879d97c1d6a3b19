#define THREADS 128

__global__ void matvec(const double *A, const double *x, double *y, int rows, int cols) {
    __shared__ double cache[THREADS];
    double t = 0;
    for (int j = threadIdx.x; j < cols; j += THREADS) t += A[blockIdx.x * cols + j] * x[j];
    cache[threadIdx.x] = t;
    __syncthreads();
    for (int s = THREADS / 2; s > 1; s >>= 1) {
        if (threadIdx.x < s) cache[threadIdx.x] += cache[threadIdx.x + s];
        __syncthreads();
    }
    if (threadIdx.x == 0) y[blockIdx.x] = cache[0];
}

void matvec_gpu(const double *A, const double *x, double *y, int rows, int cols) {
    matvec<<<rows, THREADS>>>(A, x, y, rows, cols);
}
