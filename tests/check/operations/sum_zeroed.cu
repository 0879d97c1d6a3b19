#ifndef CLEARED
#define CLEARED sizeof(int)
#endif
__global__ void gather(const int *values, int *total, int count) {
    int at = blockIdx.x * blockDim.x + threadIdx.x;
    if (at < count) atomicAdd(total, values[at]);
}

int main() {
    const int count = 500;
    static int host[count];
    int *values, *total;
    cudaMalloc(&values, sizeof host);
    cudaMalloc(&total, sizeof(int));
    cudaMemcpy(values, host, sizeof host, cudaMemcpyHostToDevice);
    gather<<<(count + 127) / 128, 128>>>(values, total, count); // a warm-up
    if (CLEARED > 0) cudaMemset(total, 0, CLEARED);
    gather<<<(count + 127) / 128, 128>>>(values, total, count);
    cudaMemcpy(host, total, sizeof(int), cudaMemcpyDeviceToHost);
}
