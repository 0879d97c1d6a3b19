"""On a GPU: planted faults get no time, limits are reported, and rows say what they should."""

import os

from gpu_support import PLANTED, main
from killing import check_survives_20_kills
from support import ProgramTest


class Faults(ProgramTest):
    def planted(self, size, variants, *more, status=1):
        rows = self.sweep("--type", "f32", "--size", size, "--variant", variants, "--block", "16x16", *more,
                          status=status, env=PLANTED)
        return {row["variant"]: row for row in rows}

    def test_small_faults_in_a_large_product(self):
        rows = self.planted(4096, "one_wrong,one_nan,tf32")
        self.assert_untimed(rows["one_wrong"], "wrong", "mismatch", r"^C\[1365\]\[1365\] is ")
        self.assert_untimed(rows["one_nan"], "wrong", "not-finite", r"^1 of 16777216 .* C\[1365\]\[1365\]")
        self.assert_untimed(rows["tf32"], "wrong", "low-precision", r"error of 0\.000[23]")

    def test_each_fault_costs_one_row(self):
        rows = self.planted(100, "skips_row,overrun,edits_input,first_only,illegal,refused,hang,naive", "--timeout", 1)
        self.assert_untimed(rows["skips_row"], "wrong", "unwritten", r"^100 of 10000 .* C\[99\]\[0\]")
        self.assert_untimed(rows["overrun"], "wrong", "out-of-bounds", "outside C")
        self.assert_untimed(rows["edits_input"], "wrong", "modified-input", "input A")
        self.assert_untimed(rows["first_only"], "wrong", "unwritten", "^in the last timed launch")
        self.assert_untimed(rows["illegal"], "crashed", "fault", "cudaErrorIllegalAddress")
        self.assert_untimed(rows["refused"], "crashed", "fault", "cudaErrorInvalid")
        self.assert_untimed(rows["hang"], "timeout", "timeout", "after 1 s")
        self.assertEqual(rows["naive"]["status"], "ok")

    def test_the_hosts_delay_is_not_in_a_kernels_time(self):
        rows = self.planted(32, "dawdles,synchronises", status=0)
        self.assertLess(float(rows["dawdles"]["median_ms"]), 2)  # it sleeps for longer than this in every launch
        self.assertGreater(float(rows["dawdles"]["total_ms"]), 2)
        self.assertEqual(rows["synchronises"]["status"], "ok")

    def test_laps_are_summed_and_what_lies_between_them_is_left_out(self):
        rows = self.planted(32, "two_laps,five_laps,open_lap")
        self.assertTrue(1.9 < float(rows["two_laps"]["median_ms"]) < 10, rows["two_laps"])  # by its own idling
        self.assertGreater(float(rows["two_laps"]["total_ms"]), 20)
        self.assert_untimed(rows["five_laps"], "crashed", "fault", "made 10 marks")
        self.assert_untimed(rows["open_lap"], "crashed", "fault", "made 3 marks")

    def test_a_killed_sweep_resumes_to_the_same_rows(self):
        check_survives_20_kills(self, "--type", "f32", "--size", "40:400:+10", "--variant", "naive,tiled,tuned,cublas",
                                "--block", "16x16,32x8")


class Rows(ProgramTest):
    def test_limits_are_skipped_with_the_numbers(self):
        rows = self.sweep("--type", "f32", "--size", "64,1000000", "--variant", "naive", "--block", "16x16,64x64")
        self.assertEqual(rows[0]["status"], "ok")
        self.assert_untimed(rows[1], "skipped", "block-limit", "4096 threads.* allows 1024")
        self.assert_untimed(rows[2], "skipped", "gpu-memory", r"needs 1\.118e\+04 GiB, and [\d.]+ GiB is free")

    def test_modes_and_what_explains_a_result(self):
        rows = self.sweep("--type", "f32", "--size", 512, "--variant", "tiled,cublas", "--block", "16x16",
                          "--cache", "cold,warm", "--memory", "pageable,pinned", "--device", "all")
        self.assert_all_ok(rows, 8 * len({row["gpu_uuid"] for row in rows}))
        self.assertEqual(len({(row["cache"], row["memory"]) for row in rows}), 4)
        for row in rows:
            parts = [float(row[column]) for column in ("alloc_ms", "upload_ms", "download_ms")]
            self.assertTrue(min(parts) > 0 and float(row["total_ms"]) > sum(parts), row)
            self.assertRegex(row["gpu_uuid"], r"^GPU-[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$")
            if row["variant"] == "tiled":
                self.assertEqual(int(row["shared_bytes"]), (16 + 16) * (32 + 4) * 4)
                self.assertTrue(0 < int(row["registers"]) <= 64 and 0 < int(row["occupancy_pct"]) <= 100, row)
            else:
                self.assertRegex(row["library"], r"^cuBLAS \d+\.\d+")
        self.assertEqual({row["variant"] for row in self.ceilings if row["status"] == "ok"},
                         {"launch", "fma", "read", "copy", "upload", "download"})

    def test_nvml(self):
        row, = self.sweep("--type", "f32", "--size", 1024, "--variant", "tuned", "--energy")
        if "NVML was not found" in self.last.stderr:
            self.skipTest("no NVML")
        self.assertGreater(int(row["clock_mhz"]), 100)
        self.assertRegex(row["pcie"], r"^gen\d x\d+$")
        self.assertRegex(row["driver"], r"^\d+\.\d+")
        if row["energy_j"] or int(row["gpu_arch"][3:]) >= 70:  # older cards have no counter
            watts = float(row["energy_j"]) / float(row["median_ms"]) * 1e3
            self.assertTrue(5 < watts < 2000, watts)

    def test_without_nvml_its_cells_are_empty(self):
        (self.folder / "libnvidia-ml.so.1").symlink_to(PLANTED["GEMMLAB_PLUGIN"])  # it has none of the functions
        path = f"{self.folder}:{os.environ.get('LD_LIBRARY_PATH', '')}"
        row, = self.sweep("--type", "f32", "--size", 64, "--variant", "tuned", "--energy",
                          env={"LD_LIBRARY_PATH": path})
        self.assertEqual(self.last.stderr.count("NVML was not found"), 1)
        self.assertEqual([row[column] for column in ("status", "clock_mhz", "pcie", "other_processes", "energy_j")],
                         ["ok", "", "", "", ""])

    def test_tf32_forced_on_cublas_is_caught_and_recorded(self):
        if int(self.sweep("--type", "f32", "--size", 1, "--variant", "tuned", "--once")[0]["gpu_arch"][3:]) < 80:
            self.skipTest("this GPU has no TF32")
        row, = self.sweep("--type", "f32", "--size", 1024, "--variant", "cublas", "--once", status=1,
                          env={"NVIDIA_TF32_OVERRIDE": "1"})
        self.assert_untimed(row, "wrong", "low-precision", "too large for f32")
        self.assertIn("NVIDIA_TF32_OVERRIDE=1", row["environment"])

    def test_a_gpu_that_is_not_there(self):
        self.assertIn("numbered 0 to", self.gemmlab("run", "--device", 31, status=3).stderr)


if __name__ == "__main__":
    main()
