#include <thrust/device_vector.h>
#include <thrust/host_vector.h>
#include <iostream>

__global__ void multiply(const double *a, const double *b, double *c, int n) {
    for (int i = blockIdx.y * blockDim.y + threadIdx.y; i < n; i += gridDim.y * blockDim.y)
        for (int j = blockIdx.x * blockDim.x + threadIdx.x; j < n; j += gridDim.x * blockDim.x) {
            double s = 0;
            for (int k = 0; k < n; k++) s += a[i * n + k] * b[k * n + j];
            c[i * n + j] = s;
        }
}

int main() {
    const int n = 100;
    thrust::host_vector<double> ones(n * n, 1.0);
    thrust::device_vector<double> a = ones, b = ones, c(n * n);
    multiply<<<dim3(4, 4), dim3(16, 16)>>>(thrust::raw_pointer_cast(a.data()), thrust::raw_pointer_cast(b.data()),
                                          thrust::raw_pointer_cast(c.data()), n);
    std::cout << c[0] << std::endl;
}
