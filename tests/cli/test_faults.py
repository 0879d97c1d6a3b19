"""A faulty variant costs one row with no time, and the sweep goes on."""

import re
import subprocess
import time
import unittest
from pathlib import Path

from cli_support import PLANTED
from support import PROGRAM, ProgramTest, environment

FAULTS = {
    "one_wrong": ("wrong", "mismatch", r"^C\[16\]\[33\] is "),
    "one_nan": ("wrong", "not-finite", r"^1 of 2500 .* C\[16\]\[33\]"),
    "tf32": ("wrong", "low-precision", "too large for f32"),
    "skips_row": ("wrong", "unwritten", r"^50 of 2500 .* C\[49\]\[0\]"),
    "overrun": ("wrong", "out-of-bounds", "outside C"),
    "underrun": ("wrong", "out-of-bounds", "outside C"),
    "reads_beyond": ("wrong", "unwritten|not-finite", r"C\[0\]\[0\]"),  # a NaN may keep the poison's bits
    "edits_input": ("wrong", "modified-input", "input B"),
    "first_only": ("wrong", "unwritten", "^in the last timed launch, 2500 of 2500"),
    "stale": ("wrong", "mismatch", "^on integer inputs"),
    "segfault": ("crashed", "fault", "signal 11"),
    "hang": ("timeout", "timeout", "stopped after 2 s"),
}


def running(pid):
    try:
        return "State:\tZ" not in Path(f"/proc/{pid}/status").read_text()
    except OSError:
        return False


class Faults(ProgramTest):
    def test_each_is_caught(self):
        *faulty, last = self.sweep("--type", "f32", "--size", 50, "--variant", ",".join([*FAULTS, "serial"]),
                                   "--timeout", 2, status=1, env=PLANTED)
        self.assertEqual([row["variant"] for row in faulty], list(FAULTS))
        for row in faulty:
            with self.subTest(row["variant"]):
                status, reasons, note = FAULTS[row["variant"]]
                self.assertIn(row["reason"], reasons.split("|"))
                self.assert_untimed(row, status, row["reason"], note)
        self.assertEqual(last["status"], "ok")

    def test_tf32_is_caught_in_a_single_launch_however_deep(self):
        row, = self.sweep("--size", "2x2x8000000", "--variant", "tf32", "--once", status=1, env=PLANTED)
        self.assert_untimed(row, "wrong", "mismatch", "^on integer inputs")

    def test_the_shipped_program_has_none_of_them(self):
        self.assertIn("has no 'one_wrong'", self.gemmlab("run", "--variant", "one_wrong", status=2).stderr)

    def test_no_worker_outlives_a_killed_parent(self):
        with subprocess.Popen([PROGRAM, "run", "--size", "8", "--variant", "hang", "--once"], cwd=self.folder,
                              env=environment(**PLANTED), stderr=subprocess.PIPE, encoding="utf-8") as parent:
            worker = next(match[1] for line in parent.stderr if (match := re.match(r"hanging in process (\d+)", line)))
            self.assertTrue(running(worker))
            parent.kill()
        deadline = time.monotonic() + 10  # it would hang for 20 s
        while running(worker) and time.monotonic() < deadline:
            time.sleep(0.01)
        self.assertFalse(running(worker))

    def test_a_plugin_built_for_the_first_release_still_runs(self):
        plugin = {"GEMMLAB_PLUGIN": PLANTED["GEMMLAB_PLUGIN"].replace("plant_cpu", "plant_first_layout")}
        rows = self.sweep("--op", "axpy", "--type", "f32,f64", "--size", 100, "--variant", "older_f32,older_f64",
                          env=plugin)
        self.assert_all_ok(rows, 2)
        self.assertEqual({(row["variant"], row["type"]) for row in rows}, {("older_f32", "f32"), ("older_f64", "f64")})


if __name__ == "__main__":
    unittest.main()
