#define BM 64
#define BN 64
#define BK 8
#define TM 8

__global__ void sgemm_1d(int M, int N, int K, const float *A, const float *B, float *C) {
  __shared__ float As[BM * BK];
  __shared__ float Bs[BK * BN];
  const int threadCol = threadIdx.x % BN, threadRow = threadIdx.x / BN;
  A += blockIdx.y * BM * K;
  B += blockIdx.x * BN;
  C += blockIdx.y * BM * N + blockIdx.x * BN;
  const int colA = threadIdx.x % BK, rowA = threadIdx.x / BK;
  float results[TM] = {0.0f};
  for (int bk = 0; bk < K; bk += BK) {
    As[rowA * BK + colA] = A[rowA * K + colA];
    Bs[threadRow * BN + threadCol] = B[threadRow * N + threadCol];
    __syncthreads();
    A += BK;
    B += BK;
    for (int dot = 0; dot < BK; ++dot) {
      float b = Bs[dot * BN + threadCol];
      for (int r = 0; r < TM; ++r) results[r] += As[(threadRow * TM + r) * BK + dot] * b;
    }
    __syncthreads();
  }
  for (int r = 0; r < TM; ++r) C[(threadRow * TM + r) * N + threadCol] = results[r];
}

void launch(int M, int N, int K, const float *A, const float *B, float *C) {
  sgemm_1d<<<dim3(N / BN, M / BM), BM * BN / TM>>>(M, N, K, A, B, C);
}
