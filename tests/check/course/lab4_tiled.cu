#define TILE_WIDTH 16

__global__ void matrixMultiplyShared(float *A, float *B, float *C, int numARows, int numAColumns, int numBColumns) {
  __shared__ float subTileA[TILE_WIDTH][TILE_WIDTH];
  __shared__ float subTileB[TILE_WIDTH][TILE_WIDTH];
  int bx = blockIdx.x, by = blockIdx.y, tx = threadIdx.x, ty = threadIdx.y;
  int Row = by * TILE_WIDTH + ty, Col = bx * TILE_WIDTH + tx;
  float Pvalue = 0;
  for (int q = 0; q < ceil(numAColumns / (float)TILE_WIDTH); ++q) {
    if (Row < numARows && q * TILE_WIDTH + tx < numAColumns) subTileA[ty][tx] = A[Row * numAColumns + q * TILE_WIDTH + tx];
    else subTileA[ty][tx] = 0;
    if (q * TILE_WIDTH + ty < numAColumns && Col < numBColumns) subTileB[ty][tx] = B[(q * TILE_WIDTH + ty) * numBColumns + Col];
    else subTileB[ty][tx] = 0;
    __syncthreads();
    for (int k = 0; k < TILE_WIDTH; ++k) Pvalue += subTileA[ty][k] * subTileB[k][tx];
    __syncthreads();
  }
  if (Row < numARows && Col < numBColumns) C[Row * numBColumns + Col] = Pvalue;
}
