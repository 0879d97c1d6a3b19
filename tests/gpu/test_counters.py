"""The columns that explain a GPU row: the simulator's, and with --counters, Nsight Compute's."""

import os
import shutil
import unittest

from gpu_support import main
from support import ROOT, ProgramTest

SLOW = ROOT / "tests" / "explain" / "slow"
NAIVE = ["--type", "f32", "--size", "256", "--variant", "naive", "--block", "16x16"]
COUNTED = ["achieved_occupancy_pct", "dram_bytes", "l1_hit_pct", "l2_hit_pct", "top_stall"]


class Columns(ProgramTest):
    def test_simulator_fills_rows_of_kernels_that_it_can_run(self):
        rows = self.sweep("--size", "512", "--variant", "naive,tiled,tuned,cublas", "--block", "32x32",
                          "--kernel", SLOW / "x_over_rows.cu", "--kernel", SLOW / "turned_tile.cu")
        self.assert_all_ok(rows, 6)
        row = {row["variant"]: row for row in rows}
        self.assertAlmostEqual(float(row["naive"]["sectors_per_request"]), 2.5, delta=0.01)
        self.assertAlmostEqual(float(row["x_over_rows"]["sectors_per_request"]), 16.5, delta=0.1)
        self.assertAlmostEqual(float(row["turned_tile"]["bank_conflict_factor"]), 6.1, delta=0.3)
        self.assertLess(float(row["tuned"]["bank_conflict_factor"]), 1.3)
        self.assertAlmostEqual(float(row["naive"]["global_loads_per_fma"]), 2, delta=0.05)
        self.assertEqual((row["naive"]["bank_conflict_factor"], row["cublas"]["sectors_per_request"]), ("", ""))
        self.assertEqual({row[column] for row in rows for column in COUNTED}, {""})

    @unittest.skipUnless(shutil.which("ncu"), "there is no Nsight Compute")
    def test_counters_belong_to_their_rows(self):
        rows = self.sweep("--size", "256,1024", "--variant", "naive,cublas,omp-tuned", "--block", "32x1,32x8",
                          "--kernel", SLOW / "x_over_rows.cu", "--counters")
        if "only root" in self.last.stderr:
            self.skipTest("this user may not read the counters")
        for row in rows:
            self.assertEqual({bool(row[column]) for column in COUNTED}, {row["device"] == "gpu"}, row)
            self.assertNotIn("profiled", row["flags"])
        naive = {(row["n"], row["block"]): row for row in rows if row["variant"] == "naive"}
        self.assertLessEqual(float(naive["1024", "32x1"]["achieved_occupancy_pct"]), 51)
        self.assertGreater(float(naive["1024", "32x8"]["achieved_occupancy_pct"]), 70)
        for size in 256, 1024:  # both inputs come from memory, and the output may stay in the cache
            self.assertTrue(8 <= float(naive[str(size), "32x8"]["dram_bytes"]) / size ** 2 < 40, naive)

    def assert_goes_on_without_counters(self, path, advice):
        rows = self.sweep(*NAIVE, "--counters", env={"PATH": path})
        self.assert_all_ok(rows, 1)
        self.assertEqual({rows[0][column] for column in COUNTED}, {""})
        self.assertRegex(self.last.stderr, f"Leaving out --counters: .*{advice}")

    def test_without_ncu(self):
        self.assert_goes_on_without_counters(str(self.folder), "ask the administrator for Nsight Compute")

    def test_without_the_right_to_count(self):
        refusing = self.folder / "ncu"
        refusing.write_text('#!/bin/sh\nwhile [ "$1" != --log-file ]; do shift; done\n'
                            'echo "==ERROR== ERR_NVGPUCTRPERM - no permission" >"$2"\nshift 2\nexec "$@"\n')
        refusing.chmod(0o755)
        self.assert_goes_on_without_counters(f"{self.folder}:{os.environ['PATH']}", "NVreg_RestrictProfiling")


if __name__ == "__main__":
    main()
