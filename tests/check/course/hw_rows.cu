__global__ void rowKernel(float *M, float *N, float *P, int size) {
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row < size) {
        for (int col = 0; col < size; ++col) {
            float sum = 0;
            for (int j = 0; j < size; ++j) sum += M[row * size + j] * N[j * size + col];
            P[row * size + col] = sum;
        }
    }
}

__global__ void colKernel(float *M, float *N, float *P, int size) {
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    if (col < size) {
        for (int row = 0; row < size; ++row) {
            float sum = 0;
            for (int j = 0; j < size; ++j) sum += M[row * size + j] * N[j * size + col];
            P[row * size + col] = sum;
        }
    }
}
