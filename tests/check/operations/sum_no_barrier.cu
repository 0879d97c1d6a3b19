__global__ void sumKernel(const float *in, float *out, int n) {
    __shared__ float part[256];
    int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
    part[t] = i < n ? in[i] : 0;
    __syncthreads();
    for (int s = blockDim.x / 2; s > 0; s /= 2)
        if (t < s) part[t] += part[t + s];
    if (t == 0) out[blockIdx.x] = part[0];
}
