"""What the GPU suite shares. Each of its files exits with 77, which Meson shows as skipped, where there is no GPU."""

import unittest
from pathlib import Path

from support import PROGRAM, require_gpu

PLANTED = {"GEMMLAB_PLUGIN": str(Path(PROGRAM).parent / "tests" / "gpu" / "libplant_gpu.so")}

# Awkward sizes: 1, primes, not square, and either side of the tiles and the 16-byte packs.
AWKWARD = {
    "gemm": "1,2,17,127,129,260,1x300x7,300x1x5,3x5x4099,131x67x259,132x516x36,64x64x1028",
    "gemv": "1,3,37,128,1x5000,5000x1,257x100,1031x16,131x1028,7x20011,3x65536",
    "gemv-t": "1,3,37,128,1x5000,5000x1,257x100,20011x16,1028x131,9001x7,8193x132",
    "transform": "1,3,255,257,10007",
    "axpy": "1,3,255,1025,100003",
    "add": "1,3,1025,100003,5000x1,257x100",
    "transpose": "1,3,37,128,1x5000,5000x1,257x100,200x131,203x260",
    "sum": "1,3,255,1025,100003",
    "conv": "1,1x300x3,300x1x7,37x41x1,70x260x3,70x260x5,70x260x7,67x131x3,67x131x5,67x131x7,40x132x9,9x20x13",
}

# On 132 multiprocessors, these make the tuned gemm choose each larger tiling, with wide loads and with narrow ones:
# first with whole tiles only, and then with equal and unequal splits.
WHOLE_TILES = ("2040x2044x150,2039x2043x151,1000x1000x72,1001x1001x70,1000x1000x300,1001x1001x301,508x508x510,"
               "509")
SPLIT_K_TILES = "776,777,64x3000x2052,64x3001x2052,1536x3072x900,1535x3071x900,1400x2304x1500,1399x2303x1499"

# On Hopper these give `tensor` narrow tiles and wide ones, one tile for a block and several, more steps than the ring
# has stages, and clusters. The last four are not aligned, and the last two have splits as well.
TENSOR_TILES = ("8,131x72x520,1100x2056x200,1500x2808x264,2700x2808x72,1000,1499x2809x35,700x900x75,130x67x20000,"
                "257x255x20001")

# On an H100 these give `tensor` in f64 each of its tiles, the largest first, with wide loads and with narrow ones.
F64_TILES = ("602x2538x170,2860x522x169,1761x582x170,137x1415x826,386x1736x334,204x2887x321,736x130x2342,2264x75x1132,"
             "129x2870x110,138x2881x104,105x110x1090,216x99x557,98x150x614,102x129x607,45x2656x258,34x2988x327,"
             "33x66x450,35x49x516,35x20x124,34x20x105")

# On Hopper `split` in f32 leaves small and thin products to `tuned`. On 132 multiprocessors it keeps these, which have
# ragged tiles, rows that are not aligned, and splits.
WORTH_SPLITTING = "400x1616x288,1101x1203x301,250x1999x1001,1999x250x1001,257x255x20001"


def floats_of(op):
    return "f32" if op == "conv" else "f32,f64"


def main():
    require_gpu()
    unittest.main()
