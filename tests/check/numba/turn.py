import numpy as np
from numba import cuda


@cuda.jit
def turn(source, target):
    x, y = cuda.grid(2)
    target[x, y] = source[y, x]


table = np.arange(64 * 96).reshape(64, 96)
turn[(6, 4), (16, 16)](table, np.zeros((96, 64), table.dtype))
