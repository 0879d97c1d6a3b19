#include <cstdio>
#include <cstdlib>

__global__ void gpu_mult(const double *left, const double *right, double *res, int dim) {
    int c = threadIdx.x + blockDim.x * blockIdx.x, r = threadIdx.y + blockDim.y * blockIdx.y;
    if (c >= dim || r >= dim) return;
    double v = 0;
    for (int e = 0; e < dim; ++e) v += left[r * dim + e] * right[e * dim + c];
    res[r * dim + c] = v;
}

int main() {
    const int dim = 50;
    double *l = (double *)calloc(dim * dim, sizeof(double)), *r = (double *)calloc(dim * dim, sizeof(double));
    double *o = (double *)calloc(dim * dim, sizeof(double)), *dl, *dr, *dout;
    cudaMalloc(&dl, dim * dim * sizeof(double));
    cudaMalloc(&dr, dim * dim * sizeof(double));
    cudaMalloc(&dout, dim * dim * sizeof(float));
    cudaMemcpy(dl, l, dim * dim * sizeof(double), cudaMemcpyHostToDevice);
    cudaMemcpy(dr, r, dim * dim * sizeof(double), cudaMemcpyHostToDevice);
    gpu_mult<<<dim3((dim + 7) / 8, (dim + 7) / 8), dim3(8, 8)>>>(dl, dr, dout, dim);
    cudaMemcpy(o, dout, dim * dim * sizeof(double), cudaMemcpyDeviceToHost);
    printf("%g\n", o[0]);
}
