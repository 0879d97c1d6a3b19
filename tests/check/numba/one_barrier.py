import numpy as np
from numba import cuda, float32

TPB = 16


@cuda.jit
def product(a, b, c):
    sa = cuda.shared.array(shape=(TPB, TPB), dtype=float32)
    sb = cuda.shared.array(shape=(TPB, TPB), dtype=float32)
    col, row = cuda.grid(2)
    tx = cuda.threadIdx.x
    ty = cuda.threadIdx.y
    total = float32(0)
    for tile in range(a.shape[1] // TPB):
        sa[ty, tx] = a[row, tile * TPB + tx]
        sb[ty, tx] = b[tile * TPB + ty, col]
        cuda.syncthreads()
        for t in range(TPB):
            total += sa[ty, t] * sb[t, tx]
    c[row, col] = total


a = np.ones((64, 64), np.float32)
product[(4, 4), (TPB, TPB)](a, a.copy(), np.empty_like(a))
