const char* dgemm_desc = "Blocked dgemm, column-major.";

#ifndef BLOCK_SIZE
#define BLOCK_SIZE 41
#endif
#define min(a, b) (((a) < (b)) ? (a) : (b))

static void do_block(int lda, int M, int N, int K, double* A, double* B, double* C) {
    for (int j = 0; j < N; ++j)
        for (int k = 0; k < K; ++k)
            for (int i = 0; i < M; ++i) C[i + j * lda] += A[i + k * lda] * B[k + j * lda];
}

/* C := C + A * B */
void square_dgemm(int lda, double* A, double* B, double* C) {
    for (int i = 0; i < lda; i += BLOCK_SIZE)
        for (int j = 0; j < lda; j += BLOCK_SIZE)
            for (int k = 0; k < lda; k += BLOCK_SIZE)
                do_block(lda, min(BLOCK_SIZE, lda - i), min(BLOCK_SIZE, lda - j), min(BLOCK_SIZE, lda - k),
                         A + i + k * lda, B + k + j * lda, C + i + j * lda);
}
