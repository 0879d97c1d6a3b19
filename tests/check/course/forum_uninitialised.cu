__global__ void kernelMatMul(float* out, const float* in1, const float* in2, unsigned int n)
{
    unsigned int i = blockIdx.y * blockDim.y + threadIdx.y;
    unsigned int j = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n && j < n)
    {
        float total;
        for (unsigned int k = 0; k < n; k++)
            total += in1[i * n + k] * in2[k * n + j];
        out[i * n + j] = total;
    }
}
