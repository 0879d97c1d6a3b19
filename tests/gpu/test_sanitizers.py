"""compute-sanitizer finds no stray access and no race in our kernels, on awkward sizes."""

import shutil
import subprocess
import unittest
from pathlib import Path

from gpu_support import (AWKWARD, F64_TILES, PLANTED, SPLIT_K_TILES, TENSOR_TILES, WHOLE_TILES, WORTH_SPLITTING,
                         floats_of, main)
from support import PROGRAM, ProgramTest, environment, read_rows

OURS = {"gemm": "naive,tiled,register,tuned", "gemv": "naive,tiled,tuned", "gemv-t": "naive,constant,tiled,tuned",
        "transform": "naive,constant,tiled,tuned", "axpy": "naive,tuned", "add": "naive,tuned",
        "transpose": "naive,tiled,padded,tuned", "sum": "naive,tiled,tuned", "conv": "naive,constant,tiled,tuned"}

# Debian's compute-sanitizer does not find its own libraries.
DEBIAN_LIBRARIES = Path("/usr/lib/nvidia-cuda-toolkit/compute-sanitizer")
IS_DEBIANS = shutil.which("compute-sanitizer") == "/usr/bin/compute-sanitizer" and DEBIAN_LIBRARIES.exists()
SANITIZER = ["compute-sanitizer", *(["--injection-path", DEBIAN_LIBRARIES] if IS_DEBIANS else [])]


@unittest.skipUnless(shutil.which("compute-sanitizer"), "compute-sanitizer is not installed")
class Sanitizers(ProgramTest):
    def sanitize(self, tool, *arguments, **env):
        """Start a sweep under the tool. Several can run at once, since nothing here is timed."""
        path = self.folder / f"{tool}-{arguments[1]}.csv"
        command = [*SANITIZER, "--tool", tool, "--target-processes", "all", PROGRAM, "run", "--once",
                   "--out", path, *arguments]
        return path, subprocess.Popen(command, env=environment(**env), stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                                      encoding="utf-8")

    def check(self, tool, summary, large_sizes):
        runs = [self.sanitize(tool, "--op", op, "--type", floats_of(op), "--size", AWKWARD[op], "--block", "7x5,32x8",
                              "--variant", variants) for op, variants in OURS.items()]
        runs += [self.sanitize(tool, "--type", number, "--size", large_sizes, "--variant", "tuned")
                 for number in ("f32", "f64")]
        self.assert_clean(runs, summary, {"ok"})

    def assert_clean(self, runs, summary, statuses):
        for (path, process), output in [(run, run[1].communicate()[0]) for run in runs]:
            self.assertEqual(process.returncode, 0, output)
            self.assertIn(summary, output)
            found = {row["status"] for row in read_rows(path)}
            self.assertTrue(found and found <= statuses, found)

    def test_memcheck(self):
        self.check("memcheck", "ERROR SUMMARY: 0 errors", f"{WHOLE_TILES},{SPLIT_K_TILES}")

    def test_racecheck(self):
        self.check("racecheck", "RACECHECK SUMMARY: 0 hazards", WHOLE_TILES)

    def test_tensor_cores(self):
        old_card = int(self.sweep("--type", "f32", "--size", 1, "--variant", "tuned", "--once")[0]["gpu_arch"][3:]) < 80
        # On an H100, `tensor` in f16 gives the last two to WMMA in pairs, and to the kernel that shifts rows.
        small = "1,17,8,131x72x520,131x67x259,130x70x258,1200x1400x66"
        tools = [("memcheck", "ERROR SUMMARY: 0 errors", f"{small},{TENSOR_TILES}"),
                 ("racecheck", "RACECHECK SUMMARY: 0 hazards", f"{small},1500x2808x8")]
        variants = [("f16", "tensor", ""), ("bf16", "tensor", ""), ("f64", "tensor", f",{F64_TILES}"),
                    ("i32", "split", ""), ("f32", "split", "," + WORTH_SPLITTING.split(",")[0])]
        runs = [[self.sanitize(tool, "--type", number, "--size", sizes + more, "--variant", variant)
                 for number, variant, more in variants]
                for tool, _, sizes in tools]
        for (_, summary, _), started in zip(tools, runs):
            self.assert_clean(started, summary, {"ok", "skipped"} if old_card else {"ok"})

    def test_the_tool_does_see_the_workers_kernels(self):
        _, process = self.sanitize("memcheck", "--size", "16", "--variant", "illegal", **PLANTED)
        self.assertIn("Invalid __global__ write", process.communicate()[0])


if __name__ == "__main__":
    main()
