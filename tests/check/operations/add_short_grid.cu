#include <cstdlib>
__global__ void vecAdd(const float *A, const float *B, float *C, int numElements) {
    int i = blockDim.x * blockIdx.x + threadIdx.x;
    if (i < numElements) C[i] = A[i] + B[i];
}
int main() {
    int n = 50000;
    size_t size = n * sizeof(float);
    float *h = (float *)calloc(n, sizeof(float)), *a, *b, *c;
    cudaMalloc(&a, size), cudaMalloc(&b, size), cudaMalloc(&c, size);
    cudaMemcpy(a, h, size, cudaMemcpyHostToDevice);
    cudaMemcpy(b, h, size, cudaMemcpyHostToDevice);
    vecAdd<<<n / 256, 256>>>(a, b, c, n);
    cudaMemcpy(h, c, size, cudaMemcpyDeviceToHost);
}
