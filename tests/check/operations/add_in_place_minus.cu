__global__ void add(int count, float *step, float *value) {
    int at = blockIdx.x * blockDim.x + threadIdx.x;
    if (at < count) value[at] = step[at] - value[at];
}
