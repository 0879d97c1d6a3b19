import numpy as np
from numba import cuda, float32

THREADS = 256


@cuda.jit
def block_sums(values, sums):
    part = cuda.shared.array(0, float32)
    i, t = cuda.grid(1), cuda.threadIdx.x
    part[t] = values[i] if i < values.size else float32(0)
    cuda.syncthreads()
    step = cuda.blockDim.x // 2
    while step > 0:
        if t < step:
            part[t] += part[t + step]
        cuda.syncthreads()
        step //= 2
    if t == 0:
        cuda.atomic.add(sums, 0, part[0])


data = np.ones(5000, np.float32)
block_sums[20, THREADS, 0, THREADS * 4](data, np.zeros(1, np.float32))
