"""How the study sets variants of unlike kinds side by side: less exact ones, and OpenACC's."""

import re
import unittest

from report_support import ReportTest
from synthetic import Run, flops


def with_tensor_cores(run):
    """cublas does 10000 GFLOP/s. split is 3 times as fast, and cublas-tf32 8 times; each is at half its ceiling."""
    for variant, rate, unit, bits, error in [("split", 30000, "split", 22, 2e-7),
                                             ("cublas-tf32", 80000, "tensor", 11, 2.5e-4)]:
        for size in (512, 1024):
            run.point(variant, flops("gemm", size) / 1e6 / rate, size, unit=unit, precision_bits=bits, error=error)
        run.tensor_ceiling("f32", 2 * rate, unit)
    return run


class Precision(ReportTest):
    def test_a_less_exact_variant_is_shown_but_never_wins(self):
        text = self.report(*self.save(with_tensor_cores(Run().preset(["gemm"]))))
        for expected in [
            "At size 1024 the fastest is cublas:",
            "| 1024 | openblas | 26.8 | cublas | 0.215 |",
            "At size 1024, tuned is 1.25 times slower than cublas.",
            "split keeps 22 of the 24 bits of each number, so it is not ranked with the rest. At size 1024 it is "
            "3.00 times as fast as cublas, with a relative error of 2.0e-07 against 1.5e-07.\n",
            "cublas-tf32 keeps 11 of the 24 bits",
            "| tensor cores (TF32), f32 | 160,000 |",
        ]:
            self.assertIn(expected, text)
        self.assertRegex(text, r"\| split \(22-bit\) \| 0.0716 \| 30,000 \|.* 300% \| 50% \|")
        [[(rate, error)]] = self.series("gemm-f32-error")["cublas-tf32 (11-bit)"]
        self.assertEqual((round(rate), error), (80000, 2.5e-4))
        self.assertEqual([name for name in self.series("gemm-f32-ladder-1024") if "bit" in name], [])
        self.assertIn("tensor cores (split): 60,000 GFLOP/s", self.read("charts/roofline-gpu.gp"))

    def test_among_less_exact_variants_the_more_exact_counts(self):
        text = self.report(*self.save(with_tensor_cores(Run())))
        self.assertIn("At size 1024, split (22-bit) takes 71.6 µs", text)
        self.assertIn("At size 1024, split (22-bit) computes", self.text)
        self.assertIn("it is 2.67 times as fast as split (22-bit)", text)

    def test_a_lower_error_is_not_enough_to_be_ranked(self):
        run = Run().point("cublas", 2).point("split", 1, unit="split", precision_bits=22, error=1e-7)
        self.assertIn("against 1.5e-07. A lower error in long sums does not bring", self.report(*self.save(run)))
        self.assertIn("при умножении на единичную матрицу.\n", self.report("results", "--lang", "ru"))

    def test_what_rests_on_a_less_exact_variant_says_so(self):
        files = self.save(with_tensor_cores(Run().preset(["gemm"])))
        text = self.report(*files, "--variant", "serial,cublas-tf32")
        self.assertRegex(text, r"GPU still beats serial [^\n]*; this rests on cublas-tf32 \(11-bit\), which is less")
        self.assertRegex(text, r"\| gemm f32 \|.*(\| [\d,]+× \(11 bits kept\) ){3}\|")
        self.assertRegex(text, r"\| 1024 \| 2150 \|.*(\| [\d,]+× \(11 bits kept\) ){2}\|\n")
        self.assertNotRegex(self.report(*files), "rests on|bits kept")

    def test_an_exact_variant_on_tensor_cores_can_win(self):
        run = Run().point("tuned", 4, type="i32").point("split", 1, type="i32", unit="split")
        run.point("tensor", 1, type="f16", precision_bits=11).point("cublas", 2, type="f16", precision_bits=11)
        text = self.report(*self.save(run))
        self.assertIn("the fastest is split:", text)
        self.assertIn("tensor is 2.00 times as fast as cublas", text)
        self.assertNotIn("not ranked", text)

    def test_tensor_cores_are_named_only_where_they_ran(self):
        for unit, ceiling, named in [("tensor", True, True), ("fma", True, False), ("tensor", False, False)]:
            run = Run().point("tensor", 0.2, 4096, type="f16", unit=unit).point("tuned", 2, 4096, type="f16")
            if ceiling:
                run.tensor_ceiling("f16", 1e6)
            self.assertEqual("tensor cores" in self.study(*self.save(run)), named)
            self.assertEqual("Tensor f16" in self.read("appendix.html"), named)

    def test_no_other_units_ceiling_stands_in_for_a_missing_one(self):
        run = Run().point("cublas-tf32", 0.01, unit="tensor", precision_bits=11).ceilings("gpu", 20000, 1000)
        self.assertNotIn("arithmetic ceiling, so", self.report(*self.save(run)))


class OpenAcc(ReportTest):
    def setUp(self):
        super().setUp()
        run = Run()
        for size, acc, through_acc in [(512, 6, 0.75), (1024, 10, 0.501)]:
            run.point("naive", 4, size).point("tuned", 0.4, size).point("cublas", 0.5, size)
            run.point("acc", acc, size).point("acc-cublas", through_acc, size)
        self.save(run.point("acc", 50, 2048))

    def test_the_table_and_the_findings(self):
        text = self.report("results")
        for expected in [
            "| 512 | 6.00 | 4.00 | 1.50× | 0.400 | 15.0× | 0.750 | 0.500 | 1.50× |",
            "| 1024 | 10.0 | 4.00 | 2.50× | 0.400 | 25.0× | 0.501 | 0.500 | tie |\n\n",  # 2048 has no rival
            "At size 1024, OpenACC's acc is 2.50 times slower than naive (16x16), and 25.0 times slower than tuned.",
            "At size 1024, OpenACC's acc-cublas is as fast as cublas.",
        ]:
            self.assertIn(expected, text)

    def test_filters_hide_openacc_but_not_its_rivals(self):
        text = self.report("results", "--variant", "acc")
        self.assertIn("25.0 times slower than tuned", text)
        self.assertNotIn("acc-cublas is", text)
        self.assertNotIn("OpenACC against", self.report("results", "--variant", "naive,tuned"))

    def test_acc_is_set_against_register_and_stands_beyond_the_ladder(self):
        self.save(Run().point("naive", 4).point("register", 1).point("cublas", 0.5).point("acc", 2))
        text = self.report("results")
        self.assertIn("2.00 times as fast as naive (16x16), and 2.00 times slower than register.", text)
        self.assertIn("its counterpart in CUDA is register", text)
        self.assertIn("The kernel time of acc is that of its kernels alone", text)
        self.assertEqual(list(self.series("gemm-f32-ladder-1024")), ["naive (16x16)", "register", "cublas", "acc"])

    def test_russian(self):
        self.save(with_tensor_cores(Run().point("cublas", 1).point("naive", 2).point("acc", 3)))
        text = self.report("results", "--lang", "ru")
        self.assertIn("вариант acc на OpenACC работает в 1,50 раза медленнее, чем naive (16x16)", text)
        self.assertEqual(re.findall(r"(?i)\b(?:the|of|size|bits?|takes|against|cores)\b", text), [])


if __name__ == "__main__":
    unittest.main()
