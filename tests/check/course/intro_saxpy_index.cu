__global__ void daxpy(int len, double alpha, const double *x, double *y)
{
    int id = blockIdx.x * gridDim.x + threadIdx.x;
    if (id < len)
        y[id] = alpha * x[id] + y[id];
}

void daxpy_gpu(int len, double alpha, const double *x, double *y)
{
    daxpy<<<(len + 127) / 128, 128>>>(len, alpha, x, y);
}
