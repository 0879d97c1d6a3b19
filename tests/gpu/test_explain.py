"""The simulator's counts against those of Nsight Compute."""

import csv
import io
import shlex
import shutil
import subprocess
import unittest

from gpu_support import main
from support import PROGRAM, ROOT, ProgramTest, environment, read_rows

INPUTS = ROOT / "tests" / "explain"

# For each of our figures: its counter, and how far the two may differ.
COUNTERS = {
    ("global", "load", "requests"): ("l1tex__t_requests_pipe_lsu_mem_global_op_ld.sum", 0.01),
    ("global", "load", "transactions"): ("l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum", 0.01),
    ("global", "store", "requests"): ("l1tex__t_requests_pipe_lsu_mem_global_op_st.sum", 0.01),
    ("global", "store", "transactions"): ("l1tex__t_sectors_pipe_lsu_mem_global_op_st.sum", 0.01),
    ("shared", "load", "transactions"): ("l1tex__data_pipe_lsu_wavefronts_mem_shared_op_ld.sum", 0.1),
    ("shared", "store", "transactions"): ("l1tex__data_pipe_lsu_wavefronts_mem_shared_op_st.sum", 0.1),
}

# This counter of stores leaves out those of cp.async.
ASYNC_COPIES = "--variant tuned --type f32 --size 256"
BUILT_IN = [
    "--variant naive --type f32 --size 100 --block 8x32",
    "--variant naive --type f64 --size 67x131x45 --block 7x5",
    "--variant tiled --type f32 --size 100 --block 32x8",
    "--variant tiled --type i32 --size 96 --block 4x64",
    "--variant tiled --type f64 --size 128 --block 8x8",
    "--variant register --type f32 --size 200",
    ASYNC_COPIES,
    "--variant naive --op gemv --type f32 --size 1000x100 --block 128x1",
    "--variant tiled --op gemv --type f64 --size 500x300 --block 32x8",
    "--variant tuned --op gemv --type f32 --size 512",
    "--variant naive --op transform --type f32 --size 10007 --block 64x4",
    "--variant tiled --op transform --type f64 --size 10007 --block 64x4",
    "--variant tuned --op transform --type f32 --size 65536",
]
FILES = [
    ("slow/x_over_rows.cu", "--size 100 --block 16x16"),
    ("slow/turned_tile.cu", "--size 128 --block 32x32"),
    ("kernels/column_tile.cu", "--size 100 --block 32x32 --define CURED=1"),
    ("kernels/idle_lanes.cu", "--size 100 --block 32x4"),
    ("patterns/any_block.cu", "--size 120 --block 12x12"),
    *(("patterns/vectors.cu", f"--size 128 --block 16x16 --define WIDTH={width}") for width in (2, 4)),
    *(("patterns/padded.cu", f"--size 128 --block 16x16 --type {type_} --define PAD={pad}")
      for type_, pad in (("f32", 2), ("f32", 4), ("f64", 1), ("f64", 2))),
]


@unittest.skipUnless(shutil.which("ncu"), "there is no Nsight Compute")
class AgainstNsightCompute(ProgramTest):
    def counted_on_card(self, arguments, number):
        metrics = ",".join(name for name, _ in COUNTERS.values())
        said = subprocess.run(["ncu", "--csv", "--page=raw", "--print-units=base", "--clock-control=none", "--nvtx",
                               "--nvtx-include=gemmlab/", "--target-processes=all", "--metrics", metrics, PROGRAM,
                               "run", "--preset", "quick", "--once", "--out", self.folder / f"run{number}.csv",
                               *arguments],
                              env=environment(), capture_output=True, encoding="utf-8").stdout
        if "ERR_NVGPUCTRPERM" in said:
            self.skipTest("this user may not read the counters")
        self.assertIn('"ID",', said, arguments)
        kernels = list(csv.DictReader(io.StringIO(said[said.index('"ID",'):])))[1:]
        return {key: sum(float(kernel[name].replace(",", "")) for kernel in kernels)
                for key, (name, _) in COUNTERS.items()}

    def counted_in_simulator(self, arguments, number):
        self.gemmlab("explain", *arguments, "--out", f"explained{number}.csv")
        rows = read_rows(self.folder / f"explained{number}.csv")
        self.assertEqual({row["sampled"] for row in rows}, {"0"})
        return {key: sum(int(row[key[2]]) for row in rows if (row["space"], row["access"]) == key[:2])
                for key in COUNTERS}

    def compare(self, number, case):
        path, options = case
        words = shlex.split(options)
        own = ["--kernel", INPUTS / path, "--name", "mine", "--variant", "mine"] if path else []
        theirs = self.counted_on_card(own + words, number)
        ours = self.counted_in_simulator(own[1:2] + words, number)
        print(path, options, *(f"{ours[key]}/{theirs[key]:.0f}" for key in COUNTERS), flush=True)
        return [(case, key, ours[key], theirs[key]) for key, (_, tolerance) in COUNTERS.items()
                if abs(ours[key] - theirs[key]) > tolerance * theirs[key]
                and (options, key[:2]) != (ASYNC_COPIES, ("shared", "store"))]

    def test_requests_sectors_and_wavefronts(self):
        cases = [("", options) for options in BUILT_IN] + FILES
        # One at a time, since a card has one set of counters.
        misses = [miss for number, case in enumerate(cases) for miss in self.compare(number, case)]
        self.assertEqual(misses, [])


if __name__ == "__main__":
    main()
