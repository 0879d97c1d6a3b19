#ifndef SENT
#define SENT 1
#endif
__global__ void increase(int count, const float *step, float *value) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += blockDim.x * gridDim.x) value[i] += step[i];
}

int main() {
    const int count = 1000;
    static float host[count];
    float *step, *value;
    cudaMalloc(&step, sizeof host);
    cudaMalloc(&value, sizeof host);
    cudaMemcpy(step, host, sizeof host, cudaMemcpyHostToDevice);
    if (SENT) cudaMemcpy(value, host, sizeof host, cudaMemcpyHostToDevice);
    increase<<<(count + 127) / 128, 128>>>(count, step, value);
    cudaMemcpy(host, value, sizeof host, cudaMemcpyDeviceToHost);
}
