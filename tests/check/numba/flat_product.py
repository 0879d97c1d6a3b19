from numba import cuda, float64, int32, void


@cuda.jit(device=True)
def dot(a, b, row, col, n):
    total = 0.0
    for p in range(n):
        total += a[row * n + p] * b[p * n + col]
    return total


@cuda.jit(void(float64[:], float64[:], float64[:], int32))
def multiply(a, b, c, n):
    col, row = cuda.grid(2)
    if row < n and col < n:
        c[row * n + col] = dot(a, b, row, col, n)
