__global__ void fold(const float *values, float *total, int count) {
    __shared__ float part[96];
    int own = threadIdx.x, at = blockIdx.x * blockDim.x + own;
    part[own] = at < count ? values[at] : 0;
    for (int half = blockDim.x / 2; half > 0; half /= 2) {
        __syncthreads();
        if (own < half) part[own] += part[own + half];
    }
    if (own == 0) atomicAdd(total, part[0]);
}

int main() {
    const int count = 960;
    static float host[count + 1];
    float *memory;
    cudaMalloc(&memory, sizeof host);
    cudaMemcpy(memory, host, sizeof host, cudaMemcpyHostToDevice);
    fold<<<(count + 95) / 96, 96>>>(memory, memory + count, count);
    cudaMemcpy(host, memory + count, sizeof(float), cudaMemcpyDeviceToHost);
}
