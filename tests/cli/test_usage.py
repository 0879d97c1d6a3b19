"""Options: what they plan, and how bad ones are refused."""

import os
import unittest

from cli_support import SMALL
from support import ProgramTest

REFUSED = [
    ("--size 0", "'0' is not a size: write N, MxN or MxNxK"),
    ("--size 12x", "'12x' is not a size"),
    ("--size -5", "'-5' is not a size"),
    ("--size 1e3", "'1e3' is not a size"),
    ("--size 1x2x3x4", "is not a size"),
    ("--size 18446744073709551617", "at most 15 digits"),
    ("--size 4294967296", "overflows"),
    ("--size 64,", "empty item"),
    ("--size 64 128", "lists take commas"),
    ("--size 512:256:x2", "not a range"),
    ("--size 1:9:x1", "not a range"),
    ("--size 1:9:+0", "not a range"),
    ("--size 1:9", "256:4096:x2"),
    ("--size 1:999999999:+1", "over 10000 sizes"),
    ("--size 1:10000:+1 --threads 1,2,3,4,5,6", "at most 100000 points"),
    ("--size 100x200", "does not suit gemm, whose sizes are N | MxNxK"),
    ("--op gemv --size 1x2x3", "does not suit gemv"),
    ("--op gemx", "choose from gemm, gemv, gemv-t, transform, axpy"),
    ("--type f8", "choose from f32, f64, i32, f16, bf16"),
    ("--variant fast", "choose from serial, omp, omp-blocked"),
    ("--variant register --op axpy", "register is for gemm"),
    ("--variant cublas --type i32", "cublas is for gemm, gemv, gemv-t, transform, axpy, add, transpose in f32, f64"),
    ("--op gemv --type i32", "goes with i32"),
    ("--block 16", "--block 16x16 or --block 16x1"),
    ("--block 0x4", "is not a block"),
    ("--block 4294967297x1", "is not a block"),
    ("--threads 0", "give 1 to 1024"),
    ("--cache hot", "choose from cold, warm"),
    ("--preset huge", "choose from quick, standard, full"),
    ("--device gpu", "all or none"),
    ("--device none --variant naive", "drop it"),
    ("--seed 4294967296", "0 to 4294967295"),
    ("--timeout 0", "more than 0"),
    ("--max-time nan", "such as 5 or 0.5"),
    ("--once --energy", "cannot go together"),
    ("--out a.csv --resume a.csv", "cannot go together"),
    ("--out .", "not a file's name"),
    ("--resume absent.csv", "no rows to resume"),
    ("--out --once", "--out needs a value"),
    ("--size", "--size needs a value"),
    ("--siz 8", "--siz is not an option"),
    ("--lang de", "choose from en, ru"),
]


class Usage(ProgramTest):
    def plan(self, *arguments, **options):
        lines = self.gemmlab("run", "--dry-run", *arguments, **options).stdout.splitlines()
        return [line for line in lines if not line.startswith("ceiling")]

    def test_bad_options_are_refused_before_any_work(self):
        for options, message in REFUSED:
            with self.subTest(options):
                self.assertIn(message, self.gemmlab("run", *options.split(), status=2).stderr)
                self.assertEqual(os.listdir(self.folder), [])

    def test_what_is_typed_is_fully_crossed(self):
        plan = self.plan("--type", "f64", "--size", "4x5x6,3", "--variant", "omp,serial", "--threads", "3,1")
        self.assertEqual(plan, [
            "gemm f64 3 omp threads=3", "gemm f64 3 omp threads=1", "gemm f64 3 serial threads=1",
            "gemm f64 4x5x6 omp threads=3", "gemm f64 4x5x6 omp threads=1", "gemm f64 4x5x6 serial threads=1"])
        self.assertEqual(os.listdir(self.folder), [])

    def test_a_filter_replaces_only_its_own_axis(self):
        self.assertEqual(self.plan("--preset", "quick", "--op", "axpy", "--variant", "serial", "--type", "f64"),
                         [f"axpy f64 {size} serial threads=1" for size in (65536, 262144, 4194304)])

    def test_every_preset_has_the_score_points(self):
        for preset in ("quick", "standard", "full"):
            self.assertLessEqual({"gemm f32 1024 omp-blocked", "gemv f32 4096 omp", "gemv-t f32 4096 omp-blocked",
                                  "transform f32 4194304 omp", "axpy f32 4194304 omp"},
                                 {line.split(" threads=")[0] for line in self.plan("--preset", preset)})

    def test_threads_follow_the_affinity_mask(self):
        one = {min(os.sched_getaffinity(0))}
        self.assertEqual(self.plan("--type", "f32", "--size", 8, "--variant", "omp",
                                   preexec_fn=lambda: os.sched_setaffinity(0, one)), ["gemm f32 8 omp threads=1"])

    def test_the_users_own_pinning_does_not_shrink_the_machine(self):
        self.assertEqual(self.plan("--op", "axpy", env={"OMP_PROC_BIND": "true"}), self.plan("--op", "axpy"))

    def test_a_missing_gpu_is_one_line_unless_it_is_asked_for(self):
        lines = self.gemmlab("run", "--dry-run").stderr.splitlines()
        self.assertEqual(sum("Leaving out the GPU variants" in line for line in lines), 1)
        self.assertIn("naive cannot run", self.gemmlab("run", "--variant", "serial,naive", status=3).stderr)
        self.assertIn("GPU 0 cannot be used", self.gemmlab("run", "--device", 0, status=3).stderr)
        self.assertIn("no variant that the filters choose", self.gemmlab("run", "--type", "f16", status=3).stderr)
        self.assertRegex(self.gemmlab("list").stdout, r"tuned +gpu .*cannot run: see \[\d\]")
        self.assertIn("Missing:", self.gemmlab("info").stdout)

    def test_a_list_that_changes_nothing_is_pointed_out(self):
        self.assertIn("--threads has no effect", self.gemmlab("run", "--dry-run", *SMALL, "--threads", 2).stderr)

    def test_the_language_follows_the_option_and_then_the_locale(self):
        russian = {"LC_ALL": "ru_RU.UTF-8"}
        self.assertIn("не размер", self.gemmlab("run", "--size", 0, "--lang", "ru", status=2).stderr)
        self.assertIn("не размер", self.gemmlab("run", "--size", 0, status=2, env=russian).stderr)
        self.assertIn("not a size", self.gemmlab("--lang=en", "run", "--size", 0, status=2, env=russian).stderr)

    def test_every_command_has_help_with_examples(self):
        for command in ("run", "report", "compare", "list", "info"):
            self.assertIn(f"Examples:\n  gemmlab {command}", self.gemmlab(command, "--help").stdout)


if __name__ == "__main__":
    unittest.main()
