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


def summary_of(study):
    return study.split("\n\n")[1]


def conclusions_of(study):
    return re.split("## (?:Conclusions|Выводы)\n\n", study)[1].split("\n\n")[0]


def sentences_of(paragraph):
    return re.split(r"(?<=\.) ", paragraph)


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
            opening = summary_of(self.study(*self.save(run)))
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
        for expected in ("uncoalesced access to global memory for rows", "bank conflicts in shared memory for banks",
                         "low occupancy for big", "To speed up rows (16x16), give neighbouring threads",
                         "To speed up banks (16x16), pad", "To speed up big (16x16), fit more warps",
                         "Each block takes 44.0 KiB", "gemmlab explain FILE",
                         "lg_throttle as the commonest stall",
                         "fast (16x16) reaches 86% of the GPU's arithmetic ceiling, so arithmetic binds it."):
            self.assertIn(expected, text)
        self.assertNotRegex(text, "for fast|speed up fast")
        self.assertEqual(set(re.findall(r"(\w+) \(16x16\) reaches [^.]* binds", text)), {"fast"})

    def test_steps_and_blocks(self):
        run = Run().point("naive", 4, **self.COUNTED).point("naive", 3, **{**self.COUNTED, "block": "32x8"})
        run.point("naive", 6, **{**self.COUNTED, "block": "8x32", "excess_sector_factor": 2.5})
        text = self.study(*self.save(run.point("tiled", 2, **{**self.COUNTED, "global_loads_per_fma": 0.125})))
        self.assertRegex(text, "tiled .* is 2.00 times as fast as naive .*global loads per multiply-add fall from 2.0")
        self.assertRegex(text, "2.00 times as fast as the worst, 8x32. From 8x32 to 32x8, the sectors .* 2.50 to 1.00")
        self.assertNotIn("gemmlab explain", text)

    def test_kernels_with_flaws_are_not_ranked_against_each_other(self):
        def study(**cells_of_second):
            run = Run().point("naive", 1, **self.COUNTED).point("second", 6, **{**self.COUNTED, **cells_of_second})
            return self.study(*self.save(run.point("first", 9, **{**self.COUNTED, "excess_sector_factor": 8})))
        self.assertIn("is 1.50 times as fast as first", study())
        self.assertNotIn("as fast as first", study(occupancy_pct=12))
        self.assertRegex(self.text, r"second \(16x16\) reaches [^\n]*, and is 6.00 times slower than naive")


class Ladder(ReportTest):
    def with_blocks(self, naive_gflops, tiled_gflops):
        """With their default blocks, tiled is 4 times as fast as naive. The arguments are their rates with 8x32."""
        run = at_rate(at_rate(Run(), "naive", 100, (512, 1024)), "tiled", 400, (512, 1024))
        at_rate(at_rate(run, "naive", naive_gflops, [512], block="8x32"), "tiled", tiled_gflops, [512], block="8x32")
        return self.study(*self.save(run))

    def test_a_step_is_not_credited_with_its_rivals_poor_block(self):
        text = self.with_blocks(320, 200)
        fair = "With the best blocks, it is 1.25 times as fast as naive (8x32) at size 512."
        self.assertIn(fair, summary_of(text))
        self.assertRegex(text, r"- tiled \(16x16\) is 4.00 times as fast as naive \(16x16\).*" + re.escape(fair))
        self.assertIn("optimisation makes tiled (16x16) 1.25 times as fast as naive (8x32)", conclusions_of(text))
        self.assertNotIn("optimisation alone", text)

    def test_blocks_that_change_little_or_help_both_need_no_remark(self):
        for rates in ((120, 200), (300, 1200)):
            self.assertNotIn("best blocks", self.with_blocks(*rates))
            self.assertIn("optimisation alone makes tiled (16x16) 4.00 times", self.text)

    def test_a_step_that_loses_at_small_sizes_says_so(self):
        for rates, remarks in (((50, 80, 200), ["512"]), ((50, 100, 200), ["256"]), ((100, 150, 200), []),
                               ((150, 80, 200), [])):
            run = at_rate(Run(), "naive", 100, (256, 512, 1024))
            for size, rate in zip((256, 512, 1024), rates):
                at_rate(run, "tiled", rate, [size])
            self.assertEqual(re.findall(r"Up to size (\d+) it loses", self.study(*self.save(run))), remarks, rates)


class Opening(ReportTest):
    def test_an_addition_opens_on_its_transfers(self):
        for op, first_chart, second_sentence in (("add", "time against size, with transfers", "Once transfers count"),
                                                 ("axpy", "throughput against size", "It reaches")):
            run = Run()
            for size in (1 << 18, 1 << 20):
                for variant, ms in (("omp", 0.4), ("naive", 0.02), ("tuned", 0.01)):
                    run.point(variant, ms * size / 2**20, size, op, gflops="", block="", m=1 if op == "add" else "")
            text = self.study(*self.save(run))
            self.assertRegex(text, f"Figure 1\\. [^:]*: {first_chart}")
            self.assertRegex(sentences_of(summary_of(text))[1], f"^{second_sentence}")
            self.assertEqual(text.index("### What transfers cost") < text.index("### Time against size"), op == "add")
            self.assertEqual([text.count(chart) for chart in ("throughput against size", "transfers and without")],
                             [1, 1])

    def test_no_conclusion_repeats_the_summary(self):
        builds = Run().point("mine", 1, params="TILE=8").point("mine", 2, params="TILE=16")
        one_kernel = Run().point("serial", 900).point("mine", 9, **Reasons.COUNTED)
        for runs in ([Run().preset().sweeps()], [Run(gpu="").preset().sweeps()], [builds], [one_kernel],
                     [Run().preset(), Run("beta").preset(gpu_speed=2)]):
            for language in ("ru", "en"):
                text = self.study(*self.save(*runs), "--lang", language)
                self.assertRegex(conclusions_of(text), r"^1\. ")
                self.assertEqual([each for each in sentences_of(summary_of(text)) if each in conclusions_of(text)], [])
                self.assertNotRegex(conclusions_of(text), r"(?m)  | $|^\d+\.$")


if __name__ == "__main__":
    unittest.main()
