__global__ void reduce(const int *values, int *total, int count) {
    int own = 0;
    for (int at = 1 + blockIdx.x * blockDim.x + threadIdx.x; at < count; at += blockDim.x * gridDim.x)
        own += values[at];
    atomicAdd(total, own);
}
