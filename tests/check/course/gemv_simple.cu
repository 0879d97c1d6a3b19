#include <stdio.h>
#define ROWS 300
#define COLS 200

__global__ void MatVec(float *out, float *matrix, float *vector) {
    int i = threadIdx.x + blockIdx.x * blockDim.x;
    if (i < ROWS) {
        out[i] = 0;
        for (int j = 0; j < COLS; j++) out[i] += matrix[i * COLS + j] * vector[j];
    }
}

int main() {
    static float matrix[ROWS * COLS], vector[COLS], out[ROWS];
    float *dm, *dv, *dout;
    cudaMalloc(&dm, sizeof matrix); cudaMalloc(&dv, sizeof vector); cudaMalloc(&dout, sizeof out);
    cudaMemcpy(dm, matrix, sizeof matrix, cudaMemcpyHostToDevice);
    cudaMemcpy(dv, vector, sizeof vector, cudaMemcpyHostToDevice);
    MatVec<<<ROWS / 256 + 1, 256>>>(dout, dm, dv);
    cudaMemcpy(out, dout, sizeof out, cudaMemcpyDeviceToHost);
    printf("%f\n", out[0]);
}
