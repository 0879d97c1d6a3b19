#ifndef COUNT
#define COUNT 4096
#endif
#ifndef SECOND
#define SECOND blocks
#endif
#ifndef FETCHED
#define FETCHED 1
#endif
__global__ void fold(const float *values, float *sums, int count) {
    __shared__ float part[64];
    int own = threadIdx.x, at = blockIdx.x * 64 + own;
    part[own] = at < count ? values[at] : 0;
    for (int half = 32; half > 0; half /= 2) {
        __syncthreads();
        if (own < half) part[own] += part[own + half];
    }
    if (own == 0) sums[blockIdx.x] = part[0];
}

int main() {
    static float host[COUNT];
    const int blocks = (COUNT + 63) / 64;
    float *values, *sums, *total;
    cudaMalloc(&values, sizeof host);
    cudaMalloc(&sums, blocks * sizeof(float));
    cudaMalloc(&total, sizeof(float));
    cudaMemcpy(values, host, sizeof host, cudaMemcpyHostToDevice);
    fold<<<blocks, 64>>>(values, sums, COUNT);
    fold<<<1, 64>>>(sums, total, SECOND);
    if (FETCHED) cudaMemcpy(host, total, sizeof(float), cudaMemcpyDeviceToHost);
}
