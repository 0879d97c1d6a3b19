__global__ void add(const float *a, const float *b, float *c, int count) {
    int at = blockIdx.x * blockDim.x + threadIdx.x;
    if (at < count) c[at] = a[at] + b[at];
}

int main() {
    int count = 1000;
    float *memory;
    cudaMallocManaged(&memory, 3 * count * sizeof(float));
    int blocks = (int)ceil(count / 64.0);
    add<<<blocks, 64>>>(memory, memory + count, memory + 2 * count, count);
}
