"""Our GPU variants are right in the simulator, with nothing for its checkers to find; and broken copies are caught."""

import os
import re
import shutil
import subprocess
import tempfile
import unittest
from itertools import product
from pathlib import Path

from sim_support import simulate
from support import PROGRAM, ROOT

NVCC = os.environ.get("NVCC", "nvcc").split("\t")  # with the flags that the build gives it

# 1, primes, not square, either side of the tiles and the 16-byte packs, and sums long enough to be split.
SIZES = {
    "gemm": ["1", "17", "1x130x7", "67x1x5", "3x5x1031", "131x67x35", "36x132x72", "8x24x2056"],
    "gemv": ["1", "37", "1x2000", "700x1", "257x100", "131x260", "3x20011"],
    "gemv-t": ["1", "37", "1x2000", "700x1", "257x100", "5003x16", "1028x131"],
    "transform": ["1", "3", "257", "2003"],
    "axpy": ["1", "3", "1025", "10007"],
    "add": ["1", "3", "37x131"],
    "transpose": ["1", "1x70", "70x1", "139x67", "128x72"],
    "sum": ["1", "3", "1031", "20011"],
    "conv": ["1", "1x40x3", "40x1x1", "35x9x5", "3x131x7", "6x7x11"],
}
# These give `tuned` whole tiles and every kernel that it has, and a `sum` more blocks than a warp has threads.
FOR_TUNED = {
    "conv": [*(f"{size}x{k}" for size in ("35x132", "34x129") for k in (3, 5, 7)), "35x132x9", "9x20x17", "3x5x131"],
    "sum": ["300007"],
}
# On 108 multiprocessors, these make the gemms that choose a tiling take their larger ones.
LARGE = ["1150x1530x20", "1153x3071x9"]
# Odd sides and a long sum. It takes several seconds, so only one type gets it.
LARGE_ODD = ("gemm", "tensor", "f16", "777")
BLOCKS = ["7x5", "32x8", "1x64"]
NEED_CUBLAS = {"cublas", "cublas-tf32", "split", "acc", "acc-cublas"}


def points():
    yield *LARGE_ODD, BLOCKS[0]
    listed = subprocess.run([PROGRAM, "list"], capture_output=True, text=True, env={"LC_ALL": "C"}).stdout
    for op, lines in re.findall(r"^([\w-]+): .*\n((?:  .*\n)+)", listed, re.MULTILINE):
        for variant, types, knob in re.findall(r"^  (\S+) +gpu +(\S+) +(--block)?", lines, re.MULTILINE):
            sizes = SIZES[op] + (LARGE if op == "gemm" and variant in ("tuned", "tensor") else [])
            sizes += FOR_TUNED.get(op, []) if variant == "tuned" else []
            if variant not in NEED_CUBLAS:
                yield from product([op], [variant], types.split(","), sizes, BLOCKS if knob else BLOCKS[:1])


class Variants(unittest.TestCase):
    maxDiff = None

    def test_each_is_right_and_clean(self):
        reports = simulate(list(points()))
        self.assertGreater(len(reports), 400)
        self.assertEqual({point: report for point, report in reports.items()
                          if not report or report["wrong"] or report["findings"] or report["unchecked_blocks"]}, {})

    def findings_without(self, variant, file, text, size):
        """What is found in a copy of a gemm that lacks the last `text` in `file`. Also gives that text's line."""
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            shutil.copytree(ROOT / "kernels" / "gemm", folder / "kernels" / "gemm")
            before, found, after = (ROOT / "kernels" / "gemm" / file).read_text().rpartition(text)
            self.assertTrue(found)
            (folder / "kernels" / "gemm" / file).write_text(before + after)
            subprocess.run([*NVCC, "-std=c++17", "-lineinfo", "-shared", "-cudart=none",
                            "-Xcompiler=-fPIC", "-gencode=arch=compute_80,code=compute_80", "-Xfatbin=-compress=false",
                            f"-I{folder}", f"-I{ROOT}", f"kernels/gemm/{variant}.cu", "-o", "broken.so",
                            Path(PROGRAM).parent / "libstand_in_runtime.a",
                            Path(PROGRAM).parent / "core" / "libcore.a"],
                           cwd=folder, check=True)
            (report,) = simulate([("gemm", variant, "f32", size, "16x16")], folder / "broken.so").values()
        return [finding[:3] for finding in report["findings"]], before.count("\n") + 1

    def test_a_missing_barrier_is_caught(self):
        for variant, file in (("tiled", "tiled.cu"), ("tuned", "tuned_kernel.cuh")):
            findings, _ = self.findings_without(variant, file, "__syncthreads();", "600x600x70")
            self.assertIn("race", [kind for kind, _, _ in findings], variant)

    def test_a_missing_guard_is_caught(self):
        findings, line = self.findings_without("tiled", "tiled.cu", "if (row < m && column < n) ", "17")
        self.assertIn(["out-of-bounds", "tiled.cu", line], findings)
        findings, _ = self.findings_without("tuned", "tuned_kernel.cuh", "if (across < columns_left) ", "17")
        self.assertIn("out-of-bounds", [kind for kind, _, _ in findings])


if __name__ == "__main__":
    unittest.main()
