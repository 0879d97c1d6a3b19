import numpy as np
from numbapro import cuda


@cuda.jit("void(float32[:], float32[:], float32[:])")
def vadd(a, b, out):
    i = cuda.threadIdx.x + cuda.blockIdx.x * cuda.blockDim.x
    if i < out.size:
        out[i] = a[i] + b[i]


n = 1000
x = np.arange(n, dtype=np.float32)
vadd[(n + 127) // 128, 128](x, x.copy(), np.zeros_like(x))
