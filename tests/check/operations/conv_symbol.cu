#ifndef BYTES
#define BYTES sizeof taps
#endif
__constant__ float weights[81];
__global__ void blur(const float *image, float *out, int side, int radius) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= side || y >= side) return;
    float value = 0;
    for (int v = y - radius, tap = 0; v <= y + radius; v++)
        for (int u = x - radius; u <= x + radius; u++, tap++)
            if (v >= 0 && v < side && u >= 0 && u < side) value += weights[tap] * image[v * side + u];
    out[y * side + x] = value;
}

int main() {
    const int side = 40;
    static float host[side * side], taps[9];
    float *image, *out;
    cudaMalloc(&image, sizeof host);
    cudaMalloc(&out, sizeof host);
    cudaMemcpy(image, host, sizeof host, cudaMemcpyHostToDevice);
    if (BYTES > 0) cudaMemcpyToSymbol(weights, taps, BYTES);
    blur<<<dim3((side + 15) / 16, (side + 15) / 16), dim3(16, 16)>>>(image, out, side, 1);
    cudaMemcpy(host, out, sizeof host, cudaMemcpyDeviceToHost);
}
