import numpy as np
from numba import cuda


@cuda.jit
def saxpy(alpha, x, y):
    i = cuda.grid(1)
    if i < len(x):
        y[i] += alpha * x[i]


x = np.ones(1000, np.float32)
y = np.ones(1000, np.float32)
saxpy[1000 // 256, 256](np.float32(2), x, y)
