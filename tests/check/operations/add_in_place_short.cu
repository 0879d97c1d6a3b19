__global__ void increase(float *value, float *step, int count) {
    int at = blockIdx.x * blockDim.x + threadIdx.x;
    if (at < count - 1) value[at] += step[at];
}
