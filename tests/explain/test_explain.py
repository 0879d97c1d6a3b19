"""`gemmlab explain`, with no GPU."""

import re
import sys
import unittest
from pathlib import Path

from support import PROGRAM, read_rows

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parent / "check"))
from check_support import INDICES, CudaTest, gemm, kernel, main_with_nvcc  # noqa: E402

HAS_VARIANTS = (Path(PROGRAM).parent / "gemmlab-simulated.so").exists()


class ExplainTest(CudaTest):
    def explain(self, *arguments, **options):
        """What it prints. Its table is kept in `self.rows`."""
        table = self.folder / f"table{len(list(self.folder.iterdir()))}.csv"
        said = self.gemmlab("explain", *arguments, "--out", table, **options).stdout
        self.rows = read_rows(table)
        return said

    def totals(self):
        totals = {}
        for row in self.rows:
            requests, transactions = totals.get((row["space"], row["access"]), (0, 0))
            totals[row["space"], row["access"]] = (requests + int(row["requests"]),
                                                   transactions + int(row["transactions"]))
        return totals

    def first_findings(self, said):
        return [re.search(r"(?s)\n(1\. .*?Cure[^\n]*|Result[^\n]*)", part)[1] for part in said.split("\n== ")[1:]]


class Files(ExplainTest):
    def test_scattered_loads_have_the_counts_of_an_h100(self):
        said = self.explain(HERE / "slow" / "x_over_rows.cu", "--size", "256", "--block", "16x16")
        self.assertEqual(self.totals(), {("global", "load"): (1048576, 8912896), ("global", "store"): (2048, 32768)})
        self.assertEqual([(row["name"], row["block"], row["line"], row["sampled"]) for row in self.rows],
                         [("x_over_rows", "16x16", "7", "0"), ("x_over_rows", "16x16", "8", "0")])
        self.assertRegex(said, r" 7 +sum \+= .*<- load from `A`: sectors per request 16, ideal 2")
        self.assertRegex(said, r"(?s)assumed to be an A100.*\n1\. .*x_over_rows.cu:7.*\|#\.{7}\|.*Exchange x and y")

    def test_bank_conflicts_have_the_counts_of_an_h100(self):
        said = self.explain(HERE / "slow" / "turned_tile.cu", "--size", "256", "--lang", "ru")
        self.assertEqual(self.totals(), {("global", "load"): (32768, 131072), ("global", "store"): (2048, 8192),
                                         ("shared", "load"): (262144, 4456448), ("shared", "store"): (32768, 540672)})
        self.assertRegex(said, r"(?s)1\. Обращения к `right` .*turned_tile.cu:11.*Дополните тайл")

    def test_a_large_size_is_sampled_and_scaled(self):
        for size, slack in (4096, 1e-9), (300000, 0.01):  # the second has blocks too long to finish
            self.explain(HERE / "slow" / "x_over_rows.cu", "--size", size, "--block", "32x32")
            self.assertEqual({row["sampled"] for row in self.rows}, {"1"})
            self.assertAlmostEqual(self.totals()["global", "load"][0] / (2 * size ** 3 / 32), 1, delta=slack)

    def test_each_slow_kernel_gets_its_cure_first(self):
        cures = {"small_block": "Use a larger block", "printing": "Stop printing", "double_literals": "0.5f",
                 "sum_in_output": "store it once", "huge_tile": "no more shared memory",
                 "thread_for_column": "Launch more blocks", "own_array": "stays in registers",
                 "idle_lanes": "75% of the lanes"}
        said = self.explain(*(HERE / "kernels" / f"{name}.cu" for name in cures))
        self.assertNotIn("Warning", said)
        for finding, cure in zip(self.first_findings(said), cures.values(), strict=True):
            self.assertIn(cure, finding)

    def test_blocks_that_return_at_once_are_neither_work_nor_sample(self):
        text = kernel(indices="int row = blockIdx.x * blockDim.x + threadIdx.x, col = blockIdx.y;")
        said = self.explain(self.write("mine.cu", text), "--size", "2048", "--block", "256x1", "--grid", "n,2*n")
        self.assertIn("Blocks in the grid: 8388608, of which 16384 have work.", said)
        self.assertEqual(self.totals()["global", "load"][0], 2 * 2048 ** 3 // 32)

    def test_a_cured_kernel_has_no_finding(self):
        said = self.explain(HERE / "kernels" / "column_tile.cu", "--define", "CURED=0,1", "--size", "100")
        slow, cured = self.first_findings(said)
        self.assertIn("Pad the tile by one", slow)
        self.assertEqual(cured, "Result: nothing stands out.")
        self.assertEqual({row["name"] for row in self.rows}, {"column_tile CURED=0", "column_tile CURED=1"})

    def test_a_cheap_access_above_its_ideal_is_accounted_for(self):
        path = self.write("mine.cu", kernel())
        self.assertRegex(self.explain(path, "--size", "256", "--block", "8x32"),
                         r"(?s)request 4, ideal 1.*nothing stands out.\nAccesses to `A` .* cost little \(mine.cu:5\)")
        self.assertNotIn("above their ideal", self.explain(path, "--size", "256", "--block", "32x8"))

    def test_a_tiny_fixed_size_gets_the_way_to_a_larger_one(self):
        text = "#define DIM 3\n" + kernel(parameters="const float *a, const float *b, float *c",
                                          indices=f"const int n = DIM; {INDICES}")
        path = self.write("mine.cu", text)
        self.assertRegex(self.explain(path), r"compiled for size 3, .* --define DIM=n")
        self.assertNotIn("too small", self.explain(path, "--define", "DIM=n"))

    def test_check_adds_a_line_only_to_a_slow_kernel(self):
        path = HERE / "slow" / "x_over_rows.cu"
        self.check(path, "--size 128", "correct", r"could be faster. Accesses to `A` .*x_over_rows.cu:7")
        cured = self.check(HERE / "kernels" / "column_tile.cu", "--size 100 --define CURED=1", "correct")
        self.assertNotIn("faster", cured)

    def test_a_wrong_kernel_is_explained_with_a_warning(self):
        wrong = self.write("mine.cu", kernel(store="c[row * n + col] = sum + 1;"))
        said = self.explain(wrong, "--size", "64", status=1)
        self.assertRegex(said, r"(?s)sectors per request.*seems to be wrong.*gemmlab check")

    def test_refusals_name_the_fix(self):
        self.write("taken.csv", "mine")
        for arguments, advice in (([], "name a file"), ([self.write("cpu.c", gemm())], "run --kernel"),
                                  (["cpu.c", "--size", "8,16"], "one --size"),
                                  (["cpu.c", "multiply"], "give --entry multiply"),
                                  (["--variant", "tilde"], "choose from"), (["cpu.c", "--out", "taken.csv"], "exists")):
            self.assertIn(advice, self.gemmlab("explain", *arguments, status=2).stderr)
        self.assertEqual((self.folder / "taken.csv").read_text(), "mine")


@unittest.skipUnless(HAS_VARIANTS, "this build has no GPU variants")
class Variants(ExplainTest):
    def test_a_library_is_refused(self):
        self.assertIn("such as tiled", self.gemmlab("explain", "--variant", "cublas", status=2).stderr)

    def test_the_ladder_loads_less_at_each_step(self):
        said = self.explain("--variant", "naive,tiled,register,tuned")
        loads = [float(count) for count in re.findall(r"multiply-add: (\S+) from global", said)]
        self.assertEqual(loads[:2], [2, 0.125])
        self.assertLess(max(loads[2:]), 0.125)
        self.assertEqual(set(self.first_findings(said)), {"Result: nothing stands out."})
        self.assertRegex(said, r"kernels/gemm/tiled.cu\n(?s:.*)sum \+= a_tile.*<- .*no bank conflicts")

    def test_each_block_is_explained(self):
        tall, wide = self.first_findings(self.explain("--variant", "naive", "--size", "128", "--block", "1x256,256x1"))
        self.assertIn("32 threads wide", tall)
        self.assertIn("nothing stands out", wide)
        self.assertEqual({row["block"] for row in self.rows}, {"1x256", "256x1"})

    def test_constant_memory_and_atomics_have_rows(self):
        self.explain("--variant", "constant,tiled", "--op", "gemv-t", "--size", "1000x100")
        self.assertLessEqual({("constant", "load"), ("global", "atomic")}, set(self.totals()))


if __name__ == "__main__":
    main_with_nvcc()
