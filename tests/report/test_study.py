"""The short study: its length, its story, and what assignments ask of it."""

import re
import unittest

from report_support import ReportTest, printed_pages
from support import ROOT
from synthetic import Run, flops

REFERENCE = ROOT / "results" / "reference"


def at_rate(run, variant, gflops, sizes, **cells):
    for size in sizes:
        run.point(variant, flops("gemm", size) / 1e6 / gflops, size, **cells)
    return run


class Length(ReportTest):
    def test_a_standard_run(self):
        for language in ("ru", "en"):
            self.assertLessEqual(printed_pages(self.study(REFERENCE / "h100.csv", "--lang", language)), 12)
        opening, tally, chart = self.text.split("\n\n")[1:4]
        self.assertIn(len(re.findall(r"\.( |$)", opening)), (3, 4))
        self.assertRegex(tally + chart, r"^Points: \d+ .*Figure 1\. ")
        self.assertRegex(self.text, r"## Conclusions\n\n1\. .*\n2\. ")
        self.assertEqual([name.split()[0] for name in self.series("study-gemm-f32-throughput")][-5:],
                         ["naive", "tiled", "register", "tuned", "cublas"])
        for chart in (self.folder / "study" / "charts").glob("study-*.dat"):
            self.assertLessEqual(len(self.series(chart.stem)), 8, chart.name)

    def test_two_machines(self):
        text = self.study(REFERENCE / "h100.csv", REFERENCE / "h200.csv", "--lang", "ru")
        self.assertLessEqual(printed_pages(text), 8)

    def test_one_kernel_against_one_baseline(self):
        sizes = range(200, 2001, 200)
        run = at_rate(at_rate(Run().ceilings("gpu", 20000, 1000), "serial", 2, sizes), "mine", 3000, sizes)
        self.assertLessEqual(printed_pages(self.study(*self.save(run), "--lang", "ru")), 5)
        self.assertNotRegex(self.text, "omp|cublas|i32|тензор")
        self.assertEqual(list(self.series("study-gemm-f32-cpu-time")), ["serial"])
        self.assertEqual(list(self.series("study-gemm-f32-gpu-time")), ["mine"])
        self.assertEqual(re.findall(r'tic\[\d+\] = "(\d+)"', self.read("charts/study-gemm-f32-speedup.gp")),
                         [str(size) for size in sizes])

    def test_many_kernels_leave_the_fastest(self):
        run = Run().preset(["gemm"])
        for number in range(12):
            at_rate(run, f"k{number}", 100 + number * 10, (512, 1024))
        self.assertIn("Slower kernels that only the appendix shows: 6.", self.study(*self.save(run)))
        self.assertEqual(list(self.series("study-gemm-f32-throughput")),
                         [f"k{number}" for number in range(6, 12)] + ["serial", "cublas"])
        self.assertEqual(self.read("charts/study-gemm-f32-throughput.gp").count("linewidth 3.4"), 6)


class Truth(ReportTest):
    def test_the_headline_avoids_a_cliff(self):
        for sizes, cause in (((512, 1000), "than at 1000, because rows"), ((256, 512), "than at 512, probably")):
            run = at_rate(at_rate(Run(), "serial", 2, sizes), "serial", 0.25, [1024])
            at_rate(at_rate(run, "omp", 20, (*sizes, 1024)), "tuned", 2000, (*sizes, 1024))
            opening = self.study(*self.save(run)).split("\n\n")[1]
            self.assertRegex(opening, f"^At size {sizes[1]}, tuned .* 100 times as fast as omp, the best CPU variant, "
                                      "and 1000 times as fast as serial")
            self.assertIn(f"serial is 8.00 times lower at size 1024 {cause}", opening)

    def test_a_wide_interval_costs_a_digit(self):
        for spread, ratio in ((0.005, "123×"), (0.1, "120×")):
            text = self.study(*self.save(Run().point("serial", 123.4, spread=spread).point("tuned", 1)))
            self.assertIn(f"| 1024 | 123 | 1.00 | {ratio} |", text)

    def test_no_kernel_is_divided_by_its_unseen_twin(self):
        files = self.save(Run().point("naive", 1).point("naive", 1.23, block="8x8").point("cublas", 0.5))
        text = self.report(*files, "--baseline", "naive", "--block", "8x8")
        self.assertIn("speed-up over naive (8x8).", self.text)
        self.assertIn("| gemm f32 | 1024 | naive (8x8) | 1.23 | 41% |", text)

    def test_what_says_nothing_is_filed_but_not_shown(self):
        text = self.report(*self.save(Run().point("serial", 9).point("tuned", 1).ceilings("gpu", 20000, 1000)))
        self.assertNotRegex(text, "roofline|the throughput of each variant|Best")
        self.assertEqual(list(self.series("gemm-f32-ladder-1024")), ["serial", "tuned"])

    def test_a_kernel_that_is_never_right_is_the_first_news(self):
        text = self.study(*self.save(Run().preset(["gemm"]).point("mine", None, status="wrong", reason="mismatch")))
        self.assertRegex(text, r"^# .*\n\nNo point of mine has a right answer.*\n\nPoints: 33 \(verified: 32, wrong: 1")
        self.assertIn("- mine in gemm f32, at size 1024 — wrong: the result differs", text)


class Assignments(ReportTest):
    def test_shapes_in_the_order_that_run_was_given(self):
        run = Run(sweep="run --preset standard --size 64,32x32x128,200x256x100 --block 16x16")
        for size, ms in (((32, 32, 128), 1), (64, 2), ((200, 256, 100), 4)):
            run.point("serial", 60 * ms, size).point("first", 3 * ms - 1, size).point("second", 2 * ms - 1, size)
        self.assertIn("| 64x64x64 | 120 | 6.00 | 20× | 4.00 | 30× | 1.5× |\n| 32x32x128 | 60.0 | 3.00 | 20× | 2.00 | "
                      "30× | 1.5× |\n| 200x256x100 | 240 |", self.study(*self.save(run), "--time", "total"))

    def test_time_against_a_define(self):
        run = Run()
        for tile, ms in ((8, 4), (32, 1), (16, 2)):
            run.point("mine", ms, params=f"DIM=n TILE={tile}").point("mine", 8 * ms, 2048, params=f"DIM=n TILE={tile}")
        self.assertIn("the best build is TILE=32, which is 4.00 times as fast as the worst, TILE=8.",
                      self.study(*self.save(run)))
        self.assertEqual(self.series("gemm-f32-defines-mine"),
                         {"size 1024": [[(1, 4), (2, 2), (3, 1)]], "size 2048": [[(1, 32), (2, 16), (3, 8)]]})

    def test_an_operation_without_arithmetic_is_measured_in_bytes(self):
        run = Run().ceilings("gpu", 20000, 1000)
        for size, ms in ((1000, 0.02), (2000, 0.04)):
            for variant, factor in (("naive", 4), ("tuned", 1)):
                run.point(variant, ms * factor, size, "gemv")
                run.rows[-1].update(op="transpose", gflops="")
        text = self.study(*self.save(run))
        self.assertIn("It reaches 800 GB/s", text)  # 2 · 4 bytes · 2000² in 0.04 ms
        self.assertIn("80% of what the GPU's memory bandwidth allows, so memory binds it", text)

    def test_bad_titles_and_listings(self):
        (self.folder / "old.cu").write_bytes("// ядро".encode("cp1251"))
        files = self.save(Run().point("serial", 1))
        for arguments, complaint in [(["--listing", "none.cu"], "check its path"), (["--title", "a\nb"], "one line"),
                                     (["--listing", "old.cu"], "save it as UTF-8")]:
            self.assertIn(complaint, self.gemmlab("report", *files, "--report", "s", *arguments, status=2).stderr)
        self.assertIn("add --report", self.gemmlab("run", "--author", "me", status=2).stderr)


class Reasons(ReportTest):
    PLAIN = {"block": "16x16", "registers": 32, "shared_bytes": 0, "occupancy_pct": 100}
    COUNTED = {**PLAIN, "excess_sector_factor": 1, "global_loads_per_fma": 2}

    def test_what_holds_a_kernel_back(self):
        run = Run().ceilings("gpu", 20000, 1000).point("fast", 0.125, **{**self.COUNTED, "occupancy_pct": 12})
        run.point("rows", 9, **{**self.COUNTED, "excess_sector_factor": 8}, top_stall="lg_throttle")
        run.point("banks", 9, **{**self.COUNTED, "global_loads_per_fma": 0.1}, bank_conflict_factor=16)
        run.point("big", 9, **{**self.PLAIN, "shared_bytes": 45056, "occupancy_pct": 15})
        text = self.study(*self.save(run))
        for expected in ("for rows (16x16) is uncoalesced access", "for banks (16x16) is bank conflicts",
                         "for big (16x16) is low occupancy", "Each block takes 44.0 KiB", "gemmlab explain FILE",
                         "lg_throttle as the commonest stall",
                         "fast (16x16) reaches 86% of the GPU's arithmetic ceiling, so arithmetic binds it."):
            self.assertIn(expected, text)
        self.assertNotIn("obstacle for fast", text)
        self.assertEqual(set(re.findall(r"(\w+) \(16x16\) reaches [^.]* binds", text)), {"fast"})

    def test_steps_and_blocks(self):
        run = Run().point("naive", 4, **self.COUNTED).point("naive", 3, **{**self.COUNTED, "block": "32x8"})
        run.point("naive", 6, **{**self.COUNTED, "block": "8x32", "excess_sector_factor": 2.5})
        text = self.study(*self.save(run.point("tiled", 2, **{**self.COUNTED, "global_loads_per_fma": 0.125})))
        self.assertRegex(text, "tiled .* is 2.00 times as fast as naive .*global loads per multiply-add fall from 2.0")
        self.assertRegex(text, "2.00 times as fast as the worst, 8x32. From 8x32 to 32x8, the sectors .* 2.50 to 1.00")
        self.assertNotIn("gemmlab explain", text)


if __name__ == "__main__":
    unittest.main()
