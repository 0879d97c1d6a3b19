#ifndef TURNED
#define TURNED 1
#endif
const int SIDE = 16, STRIP = 4;
__global__ void turn(float *to, const float *from) {
    __shared__ float patch[SIDE][SIDE + 1];
    const int length = SIDE * gridDim.x, left = SIDE * blockIdx.x, top = SIDE * blockIdx.y;
    for (int r = threadIdx.y; r < SIDE; r += STRIP) patch[r][threadIdx.x] = from[(top + r) * length + left + threadIdx.x];
    __syncthreads();
    const int corner = TURNED ? left * length + top : top * length + left;
    for (int r = threadIdx.y; r < SIDE; r += STRIP) to[corner + r * length + threadIdx.x] = patch[threadIdx.x][r];
}

int main() {
    static float host[96 * 96];
    float *from, *to;
    cudaMalloc(&from, sizeof host);
    cudaMalloc(&to, sizeof host);
    cudaMemcpy(from, host, sizeof host, cudaMemcpyHostToDevice);
    turn<<<dim3(96 / SIDE, 96 / SIDE), dim3(SIDE, STRIP)>>>(to, from);
    cudaMemcpy(host, to, sizeof host, cudaMemcpyDeviceToHost);
}
