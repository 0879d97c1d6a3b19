"""The CPU variants are right, and their rows say what they should."""

import os
import statistics
import unittest

from cli_support import PLANTED, SMALL
from support import ProgramTest, read_rows

COLUMNS = """op type variant m n k block threads cache memory params status median_ms gflops gbps error min_ms ci_low_ms
    ci_high_ms samples flags reason note alloc_ms upload_ms download_ms total_ms device host cpu gpu gpu_uuid kind
    run_id started_utc sweep seed version format unit registers shared_bytes occupancy_pct clock_mhz throttle
    other_processes energy_j cores gpu_arch pcie driver toolkit library compiler build environment planned
    precision_bits""".split()

SIZES = {
    "gemm": "1,2,37,33x257x129,1x300x7,300x1x5,3x5x4099",
    "gemv": "1,37,1x5000,5000x1,257x100",
    "gemv-t": "1,37,1x5000,5000x1,257x100,2x4099",
    "transform": "1,3,10007",
    "axpy": "1,3,10007",
}


class Measuring(ProgramTest):
    def test_every_variant_at_awkward_sizes(self):
        for op, sizes in SIZES.items():
            with self.subTest(op):
                types = "f32,f64,i32" if op == "gemm" else "f32,f64"
                options = ("--op", op, "--type", types, "--size", sizes, "--threads", "1,3", "--once")
                planned = self.gemmlab("run", "--dry-run", *options).stdout.splitlines()
                rows = self.sweep(*options)
                self.assert_all_ok(rows, len(planned))
                self.assertLessEqual({"serial", "omp"}, {row["variant"] for row in rows})

    def test_a_row_agrees_with_its_samples(self):
        row, = self.sweep("--type", "f64", "--size", "20x30x40", "--variant", "serial", "--seed", 7,
                          "--samples", "raw.csv", env={"OMP_WAIT_POLICY": "passive"})
        self.assertEqual(list(row)[:len(COLUMNS)], COLUMNS)
        samples = [float(line["time_ms"]) for line in read_rows(self.folder / "raw.csv") if line["kind"] == "point"]
        median = float(row["median_ms"])
        self.assertEqual((int(row["samples"]), float(row["min_ms"])), (len(samples), min(samples)))
        self.assertAlmostEqual(statistics.median(samples) / median, 1, 4)
        self.assertAlmostEqual(float(row["gflops"]) * median * 1e6 / (2 * 20 * 30 * 40), 1, 4)
        self.assertAlmostEqual(float(row["gbps"]) * median * 1e6 / (8 * (800 + 1200 + 600)), 1, 4)
        self.assertTrue(0 < float(row["error"]) < 1e-15)
        self.assertEqual([row[column] for column in ("m", "n", "k", "threads", "cache", "total_ms", "seed", "format")],
                         ["20", "30", "40", "1", "", "", "7", "1"])
        self.assertEqual(row["sweep"], "run --preset quick --type f64 --variant serial --size 20x30x40 --seed 7")
        self.assertIn("OMP_WAIT_POLICY=passive", row["environment"])
        self.assertEqual([(row["variant"], row["type"], row["status"]) for row in self.ceilings],
                         [("fma", "f64", "ok"), ("read", "", "ok"), ("copy", "", "ok")])

    def test_the_seed_decides_the_inputs(self):
        errors = [self.sweep(*SMALL, "--once", "--seed", seed)[0]["error"] for seed in (1, 1, 2)]
        self.assertTrue(errors[0] == errors[1] != errors[2], errors)

    def test_once_launches_once_and_kernels_do_not_print_to_stdout(self):
        row, = self.sweep("--size", 8, "--variant", "chatty", "--once", env=PLANTED)
        self.assertEqual((self.last.stderr.count("launched on "), self.last.stdout.count("launched on ")), (1, 0))
        self.assertEqual((row["samples"], row["flags"], self.ceilings), ("1", "single profiled", []))

    def test_threads_are_pinned_unless_the_user_has_chosen(self):
        self.sweep("--size", 8, "--variant", "chatty", "--once", env=PLANTED)
        self.assertRegex(self.last.stderr, "launched on [1-4] CPUs, spread")  # the hardware threads of one core
        self.sweep("--size", 8, "--variant", "chatty", "--once", env={**PLANTED, "OMP_PROC_BIND": "false"})
        self.assertIn(f"launched on {len(os.sched_getaffinity(0))} CPUs, false", self.last.stderr)

    def test_a_launch_of_over_a_second_runs_once(self):
        row, = self.sweep("--size", 470, "--variant", "slow", env=PLANTED)
        self.assertEqual((row["status"], row["flags"], self.last.stderr.count("launched on ")), ("ok", "single", 1))

    def test_max_time_skips_and_never_estimates(self):
        rows = self.sweep("--size", "100,2000", "--variant", "slow", "--max-time", 5, env=PLANTED)
        self.assertEqual(rows[0]["status"], "ok")
        self.assert_untimed(rows[1], "skipped", "max-time", "--max-time is 5")

    def test_a_point_that_cannot_fit_is_skipped_with_the_numbers(self):
        row, = self.sweep("--type", "f32", "--size", 10**7, "--variant", "serial", "--once")
        self.assert_untimed(row, "skipped", "host-memory", r"needs [\d.e+]+ GiB, and [\d.]+ GiB is free")

    def test_doubtful_times_are_flagged(self):
        self.assertIn("noisy", self.sweep("--size", 8, "--variant", "jittery", env=PLANTED)[0]["flags"])
        row, = self.sweep("--size", "16x16x200000", "--variant", "memo", env=PLANTED)
        self.assertIn("above-ceiling", row["flags"])


if __name__ == "__main__":
    unittest.main()
