#include <iostream>
using namespace std;
#define WIDTH 8

__global__ void MatMul(float *Md, float *Nd, float *Pd, int Width) {
    int tx = threadIdx.x, ty = threadIdx.y;
    float Pvalue = 0;
    for (int k = 0; k < Width; k++) Pvalue += Md[ty * Width + k] * Nd[k * Width + tx];
    Pd[ty * Width + tx] = Pvalue;
}

int main() {
    float M[WIDTH * WIDTH] = {1}, N[WIDTH * WIDTH] = {2}, P[WIDTH * WIDTH], *Md, *Nd, *Pd;
    int size = sizeof(M);
    cudaMalloc(&Md, size); cudaMalloc(&Nd, size); cudaMalloc(&Pd, size);
    cudaMemcpy(Md, M, size, cudaMemcpyHostToDevice);
    cudaMemcpy(Nd, N, size, cudaMemcpyHostToDevice);
    dim3 dimBlock = (WIDTH, WIDTH);
    MatMul<<<1, dimBlock>>>(Md, Nd, Pd, WIDTH);
    cudaMemcpy(P, Pd, size, cudaMemcpyDeviceToHost);
    cout << P[0] << endl;
}
