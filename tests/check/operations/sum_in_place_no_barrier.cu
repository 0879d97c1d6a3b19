__global__ void reduceInterleaved(int *in, int *out, unsigned n) {
    unsigned t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
    for (unsigned stride = blockDim.x / 2; stride > 0; stride /= 2) {
        if (t < stride && i + stride < n) in[i] += in[i + stride];
    }
    if (t == 0) out[blockIdx.x] = in[i];
}
