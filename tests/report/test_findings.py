"""What is said and drawn of one machine, in the study or its appendix."""

import re
import unittest

from report_support import NO_TOOLS, ReportTest, plain_html
from support import ROOT, read_rows
from synthetic import Run


class Findings(ReportTest):
    def test_a_preset(self):
        text = self.report(*self.save(Run().preset().sweeps()))
        for expected in [
            # 2·1024³ operations: at 1 GFLOP/s on serial, 80 on openblas, and 10000 on cublas, plus 1 ms of transfers
            "| 1024 | openblas | 26.8 | cublas | 0.215 | 1.21 | 125× | 22× |",
            "| 1024 | 2150 | 597 | 3.60× | 107 | 20.0× | 26.8 | 80.0× |",
            "the GPU still beats serial at every size from 128 to 1024",
            "the GPU beats the best CPU variant only from size 512 on",
            "At size 1024, tuned is 1.25 times slower than cublas.",
            "For tiled at size 1024 the best block is 32x8, which is 5.00 times as fast as the worst, 8x16.",
            "from 1 to 4 gives a speed-up of 4.00×, which is 100% of the ideal",
            "At size 1024, cublas reaches only 50% of the GPU's arithmetic ceiling, so that ceiling does not bind it.",
            "of what the GPU's memory bandwidth allows",
        ]:
            self.assertIn(expected, text)

    def test_a_sum_teaches_its_order(self):
        run = Run()
        for variant, ms, error in ("naive", 9, 3e-4), ("tiled", 0.1, 1e-7), ("tuned", 0.02, 6e-8), ("cub", 0.03, 1e-7):
            run.point(variant, ms, 1 << 22, "sum", error=error, block="")
        text = self.report(*self.save(run))
        for expected in ["as the naive kernel makes, take turns", "because a block adds its numbers in a tree",
                         "1.50 times as fast as cub", "for naive, and"]:
            self.assertIn(expected, text)

    def test_the_gpu_may_never_win(self):
        run = Run().point("omp", 0.5).point("tuned", 0.1).point("omp", 1.2, 2048).point("tuned", 0.21, 2048)
        text = self.report(*self.save(run))
        self.assertIn("tuned does not beat omp at any size up to 2048", text)
        self.assertIn("| 5.71× | tie |", text)

    def test_a_win_that_does_not_last_is_no_crossover(self):
        run = Run().point("omp", 5).point("tuned", 1).point("omp", 6, 2048).point("tuned", 9, 2048)
        self.assertIn("at 1 of 2 sizes, but not at the largest (2048)", self.report(*self.save(run)))

    def test_ties(self):
        run = Run().point("tiled", 1, spread=0.02).point("tiled", 1.02, block="32x8").point("cublas", 1.01)
        text = self.report(*self.save(run))
        for expected in ("the block makes no difference", "is as fast as cublas", "tie for first place"):
            self.assertIn(expected, text)

    def test_doubtful_points_are_listed_and_never_bridged(self):
        run = (Run().point("naive", 1, 128, flags="noisy throttled").point("naive", 8, 512, flags="noisy")
               .point("naive", 2, 256, status="wrong", reason="mismatch", note="C[3] is 7")
               .point("serial", None, 512, status="skipped", reason="max-time"))
        text = self.report(*self.save(run))
        self.assertIn("| gemm f32 256, naive (16x16) | wrong: the result differs from the reference | C[3] is 7", text)
        self.assertIn("| gemm f32 512, serial | skipped: ", text)
        self.assertIn("| noisy | gemm f32, naive | 128, 512 |", text)
        self.assertIn("| throttled | gemm f32, naive | 128 |", text)
        self.assertEqual(self.series("gemm-f32-time"), {"naive (16x16)": [[(128, 1)], [(512, 8)]]})

    def test_a_run_with_no_time_at_all(self):
        text = self.report(*self.save(Run().point("naive", None, status="crashed", reason="fault")))
        self.assertIn("Points: 1 (crashed: 1).", text)

    def test_modes_are_kept_apart(self):
        run = Run().point("tuned", 2).point("cublas", 1).point("tuned", 0.5, cache="warm")
        cold, warm = self.report(*self.save(run)).split("### gemm f32, warm cache")
        self.assertIn("tuned is 2.00 times slower than cublas", cold)
        self.assertNotIn("cublas", warm)

    def test_a_roofline_starts_from_the_first_operation_on_its_device(self):
        run = Run().point("serial", 9).point("tuned", 1, 4096, "gemv").ceilings("gpu", 20000, 1000)
        self.report(*self.save(run))
        self.assertEqual(list(self.series("roofline-gpu")), ["tuned"])

    def test_russian_throughout(self):
        text = self.report(*self.save(Run().preset().sweeps()), "--lang", "ru")
        self.assertIn("| 1024 | openblas | 26,8 |", text)
        self.assertIn('y_label = "Время, мс"', self.read("charts/gemm-f32-time.gp"))
        self.assertNotRegex(text, r"(?i)\b(the|of|and|size|times?|ms|threads|speed-up|figure|table)\b")


class Reference(ReportTest):
    def run_without_gpu(self, *options):
        self.gemmlab("run", "--preset", "quick", "--op", "axpy", "--type", "f32", "--size", "65536", "--variant",
                     "serial", "--out", "r.csv", "--report", "study", *options,
                     env={**NO_TOOLS, "CUDA_VISIBLE_DEVICES": ""})
        return self.read("report.md")

    def test_a_machine_without_a_gpu_borrows_charts_but_no_ratios(self):
        study = self.run_without_gpu()
        self.assertEqual(re.findall(r"Figure \d\. (.*?) — reference machine", study),
                         ["axpy f32", "axpy f32, size 16777216"])
        self.assertNotIn("Once transfers count", study)
        appendix = plain_html(self.read("appendix.html"))
        own, borrowed = appendix.split("## Results and findings: reference machine (NVIDIA H100")
        self.assertNotIn("Once transfers count", own)
        self.assertIn("Once transfers count", borrowed)
        self.assertNotIn("### gemm", borrowed)
        self.assertIn("— reference machine (", self.read("charts/reference-axpy-f32-time.gp"))

        size, speedup = self.series("reference-axpy-f32-speedup")["tuned"][0][0]
        times = {row["variant"]: float(row["median_ms"]) for row in read_rows(ROOT / "results/reference/h100.csv")
                 if (row["op"], row["type"], row["status"]) == ("axpy", "f32", "ok") and float(row["n"]) == size
                 and row["cache"] != "warm" and row["memory"] != "pinned"}
        self.assertAlmostEqual(speedup / (times["serial"] / times["tuned"]), 1, places=4)

    def test_device_none_borrows_nothing(self):
        text = self.run_without_gpu("--device", "none", "--title", "Lab 2")
        self.assertNotIn("reference machine", text)
        self.assertTrue(text.startswith("# Lab 2\n"))


class Options(ReportTest):
    def setUp(self):
        super().setUp()
        self.save(Run().preset().sweeps())

    def test_one_line_per_block(self):
        text = self.report("results", "--op", "gemm", "--variant", "tiled", "--block", "8x8,16x16")
        self.assertEqual({name: len(lines[0]) for name, lines in self.series("gemm-f32-time-tiled").items()},
                         {"8x8": 2, "16x16": 4})
        self.assertIn("speed-up over serial: 2000×", text)  # although serial is filtered out
        self.assertNotIn("### gemv", text)

    def test_baseline_and_total_time(self):
        self.report("results", "--baseline", "naive", "--time", "total")
        size, speedup = self.series("gemm-f32-speedup")["tiled (16x16)"][0][-1]
        self.assertEqual(size, 1024)
        self.assertAlmostEqual(speedup, (2.147484 + 1) / (1.073742 + 1), places=4)

    def test_shapes_lie_along_the_axis_as_typed(self):
        self.save(Run().point("naive", 1, (10, 999), "gemv").point("naive", 2, (500, 20), "gemv")
                  .point("naive", 3, 64, "gemv").point("naive", 4, 32, "gemv"))
        self.report("results", "--op", "gemv", "--size", "500x20,64,10x999")
        self.assertEqual(self.series("gemv-f32-time-shapes"), {"naive (256x1)": [[(1, 2), (2, 3), (3, 1)]]})

    def test_bad_options_write_nothing(self):
        for arguments, complaint in [
            (["--variant", "tyled"], "choose from serial, omp"), (["--baseline", "x"], "--baseline x is not in"),
            (["--time", "all"], "kernel or total"), (["--size", "77"], "no point passes the filters"),
        ]:
            self.assertIn(complaint, self.gemmlab("report", "results", "--report", "s", *arguments, status=2).stderr)
        self.assertIn("--report study", self.gemmlab("report", "results", status=2).stderr)
        self.assertIn("cannot read none.csv", self.gemmlab("report", "none.csv", "--report", "s", status=2).stderr)
        self.assertFalse((self.folder / "s").exists())


if __name__ == "__main__":
    unittest.main()
