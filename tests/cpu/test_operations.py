"""The CPU variants of add, transpose, sum and conv are right at awkward sizes, by the program's own verification."""

import unittest

from support import ProgramTest

# Types, variants and sizes: 1, a row, a column, fewer rows than threads, and a filter wider than its image.
CASES = {
    "add": ("f32,f64", "serial,omp", "1,1031,300x1,37x41"),
    "transpose": ("f32,f64", "serial,omp,omp-blocked", "1,1x300,300x1,64,67x131"),
    "sum": ("f32,f64,i32", "serial,omp", "1,2,10007"),
    "conv": ("f32", "serial,omp", "1,1x300x3,300x1x7,37x41x1,37x41x5,6x7x15"),
}


class Operations(ProgramTest):
    def test_awkward_sizes(self):
        for op, (types, variants, sizes) in CASES.items():
            with self.subTest(op):
                rows = self.sweep("--op", op, "--type", types, "--variant", variants, "--size", sizes, "--threads", 3,
                                  "--once")
                self.assert_all_ok(rows, len(types.split(",")) * len(variants.split(",")) * len(sizes.split(",")))


if __name__ == "__main__":
    unittest.main()
