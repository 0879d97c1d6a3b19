from numba import cuda, float32


@cuda.jit
def multiply(a, b, c):
    col, row = cuda.grid(2)
    rows, cols = c.shape
    if row < rows and col < cols:
        total = float32(0)
        for p in range(1, a.shape[1]):
            total += a[row, p] * b[p, col]
        c[row, col] = total
