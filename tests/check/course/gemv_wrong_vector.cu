__global__ void mxv(int n, const float *mat, const float *v, float *w)
{
    int i = blockDim.x * blockIdx.x + threadIdx.x;
    if (i >= n) return;
    float s = 0.0f;
    for (int j = 0; j < n; j++)
        s += mat[i * n + j] * v[i];
    w[i] = s;
}
