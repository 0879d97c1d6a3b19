import math

import numpy as np
from numba import cuda


@cuda.jit
def matmul(A, B, C):
    i, j = cuda.grid(2)
    if i < C.shape[0] and j < C.shape[1]:
        tmp = 0.
        for k in range(A.shape[1]):
            tmp += A[i, k] * B[k, j]
        C[i, j] = tmp


def main():
    A = np.random.rand(24, 12).astype(np.float32)
    B = np.random.rand(12, 22).astype(np.float32)
    C = cuda.device_array((24, 22), np.float32)
    threads = (16, 16)
    blocks = (math.ceil(24 / threads[0]), math.ceil(22 / threads[1]))
    matmul[blocks, threads](cuda.to_device(A), cuda.to_device(B), C)
    cuda.synchronize()
    assert np.allclose(C.copy_to_host(), A @ B)


if __name__ == "__main__":
    main()
