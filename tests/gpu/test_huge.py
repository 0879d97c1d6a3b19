"""Operands of over 2^31 elements, where a 32-bit offset would wrap. They need up to 75 GiB of memory."""

from gpu_support import main
from support import ProgramTest

CASES = [
    ("gemm", "46400x46400x2", "16x16", "naive,tiled,register,tuned,cublas"),
    ("gemm", "46400x2x46400", "16x16", "naive,tiled,register,tuned,cublas"),
    ("gemm", "256x46400x46400", "16x16", "naive,tiled,register,tuned,cublas,split,acc"),  # m is enough for `split`
    ("gemv", "46400", "32x8", "naive,tiled,tuned,cublas"),
    ("gemv-t", "46400", "32x8", "naive,constant,tiled,tuned,cublas"),
    ("transform", "537000000", "64x4", "naive,constant,tiled,tuned,cublas"),
    ("axpy", "2148000001", "1,256", "naive,tuned,cublas"),  # blocks of one thread overflow the grid's x too
    ("add", "46400x46400", "256", "naive,tuned,cublas"),
    ("transpose", "46401x46400", "32x8", "naive,tiled,padded,tuned,cublas"),
    ("sum", "4295000001", "256", "naive,tiled,tuned,cub"),
    ("conv", "46400x46400x3", "32x8", "naive,constant,tiled,tuned"),
]


class Huge(ProgramTest):
    def test_past_two_to_the_31_elements(self):
        has_openacc = "gemm f32 1 acc" in self.gemmlab("run", "--dry-run", "--size", 1).stdout.splitlines()
        for op, size, blocks, variants in CASES:
            if not has_openacc:
                variants = variants.replace(",acc", "")
            with self.subTest(op=op, size=size):
                rows = self.sweep("--op", op, "--type", "f32", "--size", size, "--block", blocks, "--once",
                                  "--variant", variants)
                if any(row["reason"] in ("host-memory", "gpu-memory") for row in rows):
                    self.skipTest(rows[0]["note"])
                self.assert_all_ok(rows, len(variants.split(",")) + blocks.count(","))


if __name__ == "__main__":
    main()
