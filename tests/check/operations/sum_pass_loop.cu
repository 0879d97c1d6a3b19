#ifndef LEFT
#define LEFT 1
#endif
__global__ void fold(const int *values, int *sums, int count) {
    __shared__ int part[64];
    int own = threadIdx.x, at = blockIdx.x * 64 + own;
    part[own] = at < count ? values[at] : 0;
    for (int half = 32; half > 0; half /= 2) {
        __syncthreads();
        if (own < half) part[own] += part[own + half];
    }
    if (own == 0) sums[blockIdx.x] = part[0];
}

int main() {
    static int host[10000];
    int *from, *to;
    cudaMalloc(&from, sizeof host);
    cudaMalloc(&to, sizeof host);
    cudaMemcpy(from, host, sizeof host, cudaMemcpyHostToDevice);
    for (int count = 10000; count > LEFT; count = (count + 63) / 64) {
        fold<<<(count + 63) / 64, 64>>>(from, to, count);
        int *spare = from;
        from = to, to = spare;
    }
    cudaMemcpy(host, from, sizeof(int), cudaMemcpyDeviceToHost);
}
