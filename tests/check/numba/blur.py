import numpy as np
from numba import cuda


@cuda.jit
def convolve(image, mask, result):
    col, row = cuda.grid(2)
    height, width = image.shape
    if row >= height or col >= width:
        return
    reach = mask.shape[0] // 2
    s = np.float32(0)
    for i in range(mask.shape[0]):
        for j in range(mask.shape[1]):
            y, x = row + i - reach, col + j - reach
            if 0 <= y < height and 0 <= x < width:
                s += mask[i, j] * image[y, x]
    result[row, col] = s


picture = np.zeros((100, 60), np.float32)
convolve[(np.ceil(60 / 16), np.ceil(100 / 16)), (16, 16)](picture, np.ones((5, 5), np.float32), picture.copy())
