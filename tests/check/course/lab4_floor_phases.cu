#define TILE 8
__global__ void MatMulKernel(const double* d_M, const double* d_N, double* d_P, int w)
{
	__shared__ double ds_M[TILE][TILE], ds_N[TILE][TILE];
	int r = blockIdx.y*TILE + threadIdx.y;
	int c = blockIdx.x*TILE + threadIdx.x;
	double acc = 0.0;
	for (int t = 0; t < w/TILE; t++) {
		ds_M[threadIdx.y][threadIdx.x] = r < w ? d_M[r*w + t*TILE + threadIdx.x] : 0.0;
		ds_N[threadIdx.y][threadIdx.x] = c < w ? d_N[(t*TILE + threadIdx.y)*w + c] : 0.0;
		__syncthreads();
		for (int i = 0; i < TILE; i++)
			acc += ds_M[threadIdx.y][i] * ds_N[i][threadIdx.x];
		__syncthreads();
	}
	if (r < w && c < w) d_P[r*w + c] = acc;
}
