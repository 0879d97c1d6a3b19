"""Several machines, in the study and in `gemmlab compare`."""

import re
import unittest

from report_support import ReportTest, printed_pages
from synthetic import Run


class Study(ReportTest):
    def test_scores_and_ranks(self):
        text = self.report(*self.save(Run("slow", gpu="Small").preset(gpu_speed=0.5), Run("fast").preset(),
                                      Run("twin", cores=8).preset(gpu_speed=0.998)))
        # tuned: (8000 · 80⁴)^⅕ = 201. The CPU: (20 · 0.2 · 0.036³)^⅕ = 0.180 on four cores.
        self.assertIn("| fast | Test GPU | 201 | Test CPU | 0.180 |\n| twin | Test GPU | 201 | Test CPU | 0.359 |\n"
                      "| slow | Small | 100 |", text)
        self.assertRegex(text, r"\| fast \| 1 \(100%\).*\n\| twin \| 1 \(100%\).*\n\| slow \| 3 \(50%\)")
        self.assertNotIn("behind other", text)

    def test_the_tensor_figure_stands_beside_the_score(self):
        new = Run("new").preset().tensor_ceiling("f16", 1e6).point("tensor", 0.2, 4096, type="f16", unit="tensor")
        new.point("tensor", 9, 2048, type="f16", unit="tensor")
        files = self.save(new, Run("old").preset(gpu_speed=0.5))
        self.assertIn("| new | Test GPU | 201 | 687 | Test CPU | 0.180 |\n| old | Test GPU | 100 |  | Test CPU |",
                      self.report(*files))
        self.assertRegex(self.gemmlab("compare", *files).stdout, r"new +Test GPU +201 +687 +Test CPU")

    def test_the_difference_that_explains_the_lead(self):
        def machine(name, in_gemm, elsewhere, gflops, gbps):
            run = Run(name, gpu=name.upper(), gpu_memory_mib=8192).preset(["gemm"], in_gemm)
            return run.preset(["gemv", "gemv-t", "transform", "axpy"], elsewhere).ceilings("gpu", gflops, gbps)
        for fast, verdict in [((1, 1.5, 20000, 1500), "Memory bandwidth explains the lead: on b the bandwidth is 1.50"),
                              ((2, 1, 40000, 1000), "Arithmetic explains the lead"),
                              ((1, 1.5, 20000, 1000), "The ceilings do not explain the lead")]:
            files = self.save(machine("a", 1, 1, 20000, 1000), machine("b", *fast))
            self.assertIn(verdict, self.study(*files))
        for text in (self.text, self.gemmlab("compare", *files).stdout):
            self.assertIn(verdict, text)
            self.assertRegex(text, r"b[ |]+B[ |]+8.00 GiB[ |]+1000[ |]+20.0")
            self.assertRegex(text, r"a[ |]+8000 \(100%\)([ |]+80.0 \(67%\)){4}[ |]+201 \(72%\)")

    def test_openblas_held_back_is_remarked_on(self):
        held = Run("held").point("openblas", 1, library="OpenBLAS 0.3.21 Haswell, held below AVX-512")
        text = self.study(*self.save(held, Run("free").point("openblas", 1, library="OpenBLAS 0.3.21 Haswell")))
        self.assertEqual(re.findall(r"(\w+): OPENBLAS_CORETYPE keeps OpenBLAS from this CPU's (\S+),", text),
                         [("held", "AVX-512")])

    def test_a_desktop_and_a_hybrid_cpu_are_noted(self):
        laptop = Run("laptop").point("naive", 1, flags="desktop").point("omp", 9, flags="hybrid-cpu")
        text = self.study(*self.save(laptop, Run("server").point("naive", 1).point("omp", 9)))
        self.assertEqual(set(re.findall(r"(\w+): The [CG]PU [\w ]*(desktop|two kinds)", text)),
                         {("laptop", "desktop"), ("laptop", "two kinds")})
        self.assertNotIn("none is flagged", text)

    def test_what_is_left_out_is_said(self):
        text = self.report(*self.save(Run("a").preset().point("naive", 9, 2048), Run("b").preset(),
                                      Run("odd").point("naive", 1, 77)))
        self.assertIn("GPU points ranked: gemm 16 of 18", text)
        self.assertIn("Not ranked in gemm on the GPU, for lack of the shared points: odd.", text)
        self.assertRegex(text, "No GPU score.*: odd.")

    def test_a_run_that_died_early_does_not_change_the_ranking(self):
        def room():
            return [Run("a").point("tuned", 1, 128).point("tuned", 16).stop_after(2),
                    Run("b").point("tuned", 2, 128).point("tuned", 2).stop_after(2)]
        early = Run("early").point("tuned", 0.1, 128).point("tuned", 1).stop_after(1)
        late = Run("late").point("tuned", 8, 128).point("tuned", 8).point("tuned", 9, 2048).stop_after(2)
        files = self.save(early, late, *room())
        for text in (self.report(*files), self.gemmlab("compare", *files).stdout):
            self.assertRegex(text, r"b[ |]+1 \(100%\)[ |\n]+a[ |]+2 \(50%\)[ |\n]+late[ |]+3 \(25%\)")
            self.assertIn("GPU points ranked: gemm 2 of 2", text)
            self.assertIn("Not ranked in gemm on the GPU, for lack of the shared points: early.", text)
        self.assertIn("| early | 1 (100%) |\n| late | 2 (1", self.report(*self.save(early, late)))

    def test_a_resumed_run_is_held_to_its_newest_plan(self):
        run = Run().point("serial", 9, planned=1).point("openblas", 1, planned=3)
        self.assertIn("unfinished, with 2 of 3 rows", self.report(*self.save(run)))

    def test_a_copy_of_an_unfinished_run_does_not_finish_it(self):
        run = Run().point("tuned", 1).point("tuned", 2, gpu_uuid="GPU-2").point("naive", 5).stop_after(2)
        self.assertIn("unfinished, with 2 of 3 rows", self.report(*self.save(run, run)))

    def test_of_many_machines_the_best_measured_is_studied(self):
        failed, wrong = Run("failed").preset().stop_after(1), Run("wrong").point("tuned", None, status="wrong")
        text = self.report(*self.save(failed, wrong, *(Run(name).preset() for name in ("c", "d", "e"))))
        self.assertEqual(re.findall(r"(\w+): hardware and software", text), ["c"])
        self.assertRegex(text, r"(?m)^## Results and findings\W+c$")

    def test_an_outlier_is_flagged_with_what_differs(self):
        hot = Run("hot", clock_mhz=1400, pcie="gen3 x8", driver="570.2", throttle="heat").preset(gpu_speed=0.8)
        text = self.report(*self.save(Run("a").preset(), Run("b").preset(), Run("near").preset(gpu_speed=0.91), hot))
        self.assertIn("hot is 20% behind other machines with the same GPU (Test GPU, score). What differs from b: "
                      "throttled points: 48 against 0 (heat); clock 1400 MHz against 1980; PCIe gen3 x8 against "
                      "gen5 x16; driver 570.2 against 580.1.", text)
        self.assertNotIn("near is", text)

    def test_no_ratio_crosses_machines(self):
        for other in (Run("beta"), Run(gpu_uuid="GPU-2", run_id="another")):
            text = self.report(*self.save(Run().point("serial", 100), other.point("tuned", 1)))
            self.assertNotIn("100×", text)

    def test_the_gpus_of_one_run_share_its_cpu(self):
        run = Run().point("serial", 100).point("tuned", 1).point("tuned", 2, gpu_uuid="GPU-2")
        text = self.report(*self.save(run))
        self.assertEqual(re.findall("speed-up over serial: (.*)×", text), ["100", "50.0"])
        self.assertIn("Points: 3 ", text)

    def test_modes_are_not_ranked_together(self):
        text = self.report(*self.save(Run("a").point("tuned", 2), Run("b").point("tuned", 4),
                                      Run("warm").point("tuned", 1, cache="warm")))
        self.assertIn("| a | 1 (100%) |\n| b | 2 (50%) |\n\n", text)
        self.assertIn("GPUs are ranked in one mode (cold cache, pageable memory)", text)

    def test_the_newest_run_counts(self):
        old = Run().point("tuned", 1).point("serial", 100).point("naive", None, status="wrong")
        new = (Run(started_utc="2026-02-01T00:00:00Z").point("tuned", 4).point("naive", 9)
               .point("serial", None, status="skipped"))
        for runs in ((old, new), (new, old)):
            text = self.report(*self.save(*runs))
            self.assertIn("speed-up over serial: 25.0×", text)
            self.assertIn("wrong (in an earlier run)", text)
            self.assertIn("| Runs | 2; the lines below are of the newest |", text)
            self.assertIn("gave way to another run of the same machine: 3.", text)  # the skipped one is the newer

    def test_many_machines(self):
        runs = [Run(f"pc{i}", flags="noisy").preset(gpu_speed=1 + i / 1000) for i in range(70)]
        runs.append(Run("odd", gpu="Rare").preset(gpu_speed=1.02))
        self.save(*runs)
        text = self.report("results")
        self.assertEqual(text.count("## Results and findings"), 1)
        self.assertLessEqual(printed_pages(self.text), 8)
        self.assertIn("| odd | Rare |", self.text)
        self.assertEqual(len(self.series("machines-gpu-score")), 60)
        self.assertEqual(len(set(re.findall(r"^\| (pc\d+) \| Test GPU", text, re.MULTILINE))), 70)
        self.assertRegex(self.read("points.txt"), "pc69 +noisy +axpy f32, cublas +1048576, 4194304")


class Compare(ReportTest):
    def compare(self, runs, *arguments, status=0):
        result = self.gemmlab("compare", *self.save(*runs), *arguments, status=status)
        return re.sub(" +", " ", result.stdout + result.stderr)

    def test_verdicts_are_against_the_first_file(self):
        text = self.compare([Run("a").preset(), Run("b").preset(gpu_speed=2), Run("c").preset(gpu_speed=0.8)])
        self.assertIn("b GPU 48" + " 2.00× faster" * 6, text)
        self.assertIn("c GPU 48" + " 1.25× slower" * 6, text)
        self.assertIn("b CPU 48" + " same" * 6, text)

    def test_a_difference_too_small_to_print_is_none(self):
        for ms, verdict in ((1.003, "same"), (1.008, "1.01× slower")):
            runs = [Run("a").point("tuned", 1, spread=1e-4), Run("b").point("tuned", ms, spread=1e-4)]
            self.assertIn(f"b GPU 1 {verdict}", self.compare(runs))

    def test_the_gate(self):
        before = Run().point("tuned", 1).point("naive", 5)
        for after, status in [
            (Run().point("tuned", 1.06), 1), (Run().point("tuned", 1.04), 0), (Run().point("tuned", 0.5), 0),
            (Run().point("tuned", 1.2, spread=0.3), 0), (Run().point("tuned", None, status="wrong"), 1),
        ]:
            text = self.compare([before, after.point("naive", 5)], "--fail-slower", "5", status=status)
            self.assertIn(f"Points that regressed: {status} of 2.", text)
            self.assertEqual("alpha, 2.csv gemm f32 1024, tuned" in text, bool(status))

    def test_each_gpu_is_set_against_itself(self):
        run = Run().point("tuned", 1).point("tuned", 3, gpu_uuid="GPU-2")
        self.assertIn("regressed: 0 of 2", self.compare([run, run], "--fail-slower", "5"))

    def test_a_cpu_that_two_gpus_share_is_judged_once(self):
        runs = [Run().point("serial", ms).point("tuned", 1).point("tuned", 3, gpu_uuid="GPU-2") for ms in (10, 20)]
        self.assertIn("regressed: 1 of 3", self.compare(runs, "--fail-slower", "5", status=1))
        self.assertIn("regressed: 1 of 1", self.compare(runs, "--fail-slower", "5", "--variant", "serial", status=1))

    def test_points_that_the_gate_could_not_judge_are_counted(self):
        before = Run().point("tuned", 1).point("naive", 5).point("tiled", 3)
        text = self.compare([before, Run().point("tuned", 1).point("naive", None, status="skipped")],
                            "--fail-slower", "5")
        self.assertIn("regressed: 0 of 1.\nPoints of the first file that were skipped or not run: 2.", text)

    def test_a_gate_with_nothing_to_judge_does_not_pass(self):
        before = Run().point("tuned", 1)
        for runs, complaint in [([before], "needs a second file"), ([before, Run()], "has no rows"),
                                ([before, Run().point("tuned", 9, cache="warm")], "shares no point")]:
            self.assertIn(complaint, self.compare(runs, "--fail-slower", "5", status=2))


if __name__ == "__main__":
    unittest.main()
