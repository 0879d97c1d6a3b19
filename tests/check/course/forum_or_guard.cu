__global__ void d_product(float *x, float *y, float *z, int size)
{
    int ix = threadIdx.x + blockIdx.x * blockDim.x;
    int iy = threadIdx.y + blockIdx.y * blockDim.y;
    if (ix < size || iy < size) {
        float t = 0;
        for (int q = 0; q < size; q++) t += x[iy * size + q] * y[q * size + ix];
        z[iy * size + ix] = t;
    }
}
