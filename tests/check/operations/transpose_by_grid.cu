#ifndef TURNED
#define TURNED 1
#endif
const int SIDE = 16, STEP = 4;
__global__ void turn(float *to, const float *from) {
    __shared__ float tile[SIDE][SIDE + 1];
    const int width = SIDE * gridDim.x, left = SIDE * blockIdx.x, top = SIDE * blockIdx.y;
    for (int r = threadIdx.y; r < SIDE; r += STEP) tile[r][threadIdx.x] = from[(top + r) * width + left + threadIdx.x];
    __syncthreads();
    const int corner = TURNED ? left * width + top : top * width + left;
    for (int r = threadIdx.y; r < SIDE; r += STEP) to[corner + r * width + threadIdx.x] = tile[threadIdx.x][r];
}

int main() {
    static float host[96 * 96];
    float *from, *to;
    cudaMalloc(&from, sizeof host);
    cudaMalloc(&to, sizeof host);
    cudaMemcpy(from, host, sizeof host, cudaMemcpyHostToDevice);
    turn<<<dim3(96 / SIDE, 96 / SIDE), dim3(SIDE, STEP)>>>(to, from);
    cudaMemcpy(host, to, sizeof host, cudaMemcpyDeviceToHost);
}
