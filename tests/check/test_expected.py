"""Each line of a folder's expected.tsv: its verdict, the line of its cause, and what it tells."""

import csv
import re
import shlex
import unittest
from pathlib import Path

from check_support import CASES, FAULTS, HAS_NVCC, ON_GPU, CudaTest, status_of
from support import require_gpu

# For each line that says what must be told: patterns that the text above the verdict must hold.
MUST_TELL = {
    ("plain.cu", ""): [r"the kernel `multiply` .* in f32", r"a = A, b = B, c = C, n = n", r"blocks of 16x16",
                       r"Tried: \d+ cases", r"Other blocks that do as well: 8x8"],
    ("whole_program.cu", "--size 256"): [r"the kernel `product` .* in i32", r"the file's own, on line 27"],
    ("own_launch.cu", "--size 3"): [r"the launch on line 16 is one thread high, so only row 0 is written",
                                    r"The kernel is right with a 2-D block"],
    ("template_output_first.cu", "--type f64"): [r"The output comes first", r"The sizes are m,k,n",
                                                 r"x runs over rows"],
    ("two_barriers.cu", ""): [r"right with 32x32 blocks only"],
    ("plain.cu", "--size 3 --block 128 --grid 1"): [r"6 of 9 elements, all but row 0", r"block is one thread high",
                                                    r"    ###\n    \.\.\.\n    \.\.\.\n"],
    ("plain.cu", "--size 1000 --block 16x16 --grid n/16,n/16"): [
        r"15936 of 1000000 elements, the last 8 rows and columns", r"round the grid up"],
    ("plain.cu", "--size 100 --block 64x64"): [r"4096 threads in a block, and the limit is 1024"],
    ("rows.cu", "--op gemv --size 100000x100 --block 512 --grid m/512"): [r"the last 160 rows", r"round the grid up"],
    ("points.cu", "--op transform --size 1000 --block 256x4 --grid (n+255)/256"): [
        r"2944 of 4000", r"right with a square 4x4 block, so blockDim.x and blockDim.y may be mixed up"],
    ("column_sums.cu", "--op gemv-t --size 1000x500 --block 16x16 --grid (n+15)/16,(m+15)/16"): [
        r"results change between runs", r"right when one block covers all rows"],
    ("one_barrier.cu", "--block 32x32"): [r"results change between runs", r"look for a missing __syncthreads"],
    ("no_guard.cu", "--block 16x16"): [r"writes past the output", r"multiples of 16"],
    ("cublas_call.cu", ""): [r"computes B·A, because cuBLAS is column-major"],
    ("pairs_of_rows.c", "--size 33"): [r"33 of 1089 elements, the last row"],
    ("pairs_of_rows.c", ""): [r"right at even sizes"],
    ("last_term.cu", ""): [r"(?s)only the last term of its sum.*no guard stops"],
    ("square_multiples.cu", ""): [r"The rows of B are stepped by \d+ \(k\), and are \d+ \(n\) long", r"no guard"],
    ("two_faults_grid.cu", ""): [r"x and y are the wrong way round", r"no guard"],
    ("flat_launch.cu", ""): [r"one thread high, so only row 0 is written", r"61 of its 64 threads are past the edge"],
    ("loose_guard.cu", ""): [r"the threads at index 17 get past the guard", r"<= where <"],
    ("tile_loads.cu", ""): [r"reads A\[", r"reads B\[", r"Those values reach no output"],
    ("tile_return.cu", ""): [r"threads that return here never fill their part", r"No barrier is missing"],
    ("short_tile.cu", ""): [r"declared as right\[8\]\[16\]", r"as far as right\[15\]\[15\]"],
    ("tile_48.cu", ""): [r"needs 2304 threads in a block, and the limit is 1024"],
    ("striding.cu", ""): [r"holds the terms of C\[2\]\[0\] as well as its own", r"only while the grid covers"],
    ("four_sizes.cu", ""): [r"--args a,b,c,m,k,k,n", r"The rows of B are stepped by \d+ \(k\)"],
    ("two_kernels.cu", ""): [r"=> naive: correct", r"=> tiled: wrong", r"It reads B transposed"],
    ("moves_points.cu", "--op transform"): [r"store over each other's elements", r"blocks of 128x4", r"order = 4"],
    ("empty.cu", ""): [r"it stores nothing at all"],
    ("prints.cu", ""): [r"its threads print.*spoil a timing"],
    ("one_block.cu", ""): [r"It is right up to size 32\."],
    ("block_per_row.cu", ""): [r"It is right up to size 1024\."],
    ("by_columns.cu", ""): [r"right with --layout col"],
    ("template_strips.cu", ""): [r"--define HIGH"],
    ("template_strips.cu", "--define HIGH=32 --define WIDE=32 --define PER=4"): [r"blocks of 256x1"],
    ("patch_size.cu", ""): [r"patch = 2"],
    ("fixed_oblong.cu", ""): [r"compiled for 43x73x93"],
    ("transform_sizes.cu", "--op transform"): [r"matRows = 4, matCols = 4"],
    ("constant_vector.cu", "--op gemv-t"): [r"x=@factors", r"4096"],
    ("handle_first.cu", ""): [r"cuBLAS did the work"],
    ("fourth_pointer.cu", ""): [r"prior"],
    ("three_launches.cu", ""): [r"(?s)(: correct\n.*){3}verdict"],
    ("block_argument.cu", ""): [r"edge = block\.x"],
    ("main_bytes.cu", ""): [r"only 9216 of the 36864 bytes of A are uploaded", r"The kernel itself is right"],
    ("main_pointers.cu", ""): [r"`p` is given an address on the host", r"`q` is given an address on the host"],
    ("main_clock.cu", ""): [r"Warning: the clock is read before the kernel can have finished"],
    ("acc_cublas_bare.c", "--op gemv"): [r"cuBLAS is given host pointers", r"host_data"],
    ("deep_blocks.c", ""): [r"It is right up to size 256\."],
    ("stack_copy.c", ""): [r"the stack overflows"],
    ("fixed_width.c", ""): [r"up to 10"],
    ("global_size.c", ""): [r"n=@n"],
    ("global_step.c", ""): [r"bs"],
    ("adds_turned.c", ""): [r"right with --layout row,col,row and a zeroed output"],
    ("strassen.c", ""): [r"adds operands before it multiplies"],
    ("halving.c", ""): [r"right at powers of two"],
    ("extra_pointer.c", ""): [r"`elapsed`", r"wrapper"],
    ("axpy_result.c", "--op axpy"): [r"result = y"],
    ("vector_add.cu", ""): [r"recognised as `add`"],
    ("turn.cu", ""): [r"recognised as `transpose`"],
    ("block_sums.cu", "--op sum"): [r"a partial sum for each block"],
    ("one_total.cu", "--op sum"): [r"add to one word at once. Use atomicAdd"],
}


class Expected(CudaTest):
    def check_line(self, folder, line):
        path, options = folder / line["file"], line["options"]
        if path.suffix == ".cu" and not HAS_NVCC:
            self.skipTest("it needs nvcc")
        if line.get("where") == "gpu" and not ON_GPU:
            self.skipTest("it needs a GPU")
        patterns = MUST_TELL[line["file"], options] if line.get("must tell") else [line.get("pattern") or "verdict"]
        arguments = [folder / word if (folder / word).is_file() else word for word in shlex.split(options)]
        if line.get("where") == "sim":
            arguments += ["--device", "sim"]
        result = self.gemmlab("check", path, *arguments, status=None)
        said = result.stdout + result.stderr

        # A verdict with no reason in brackets stands for any of its kind.
        verdict = result.stdout.splitlines()[-1].removeprefix("verdict: ")
        allowed = line["verdict"].removeprefix("verdict: ").split(" | ")
        self.assertTrue(verdict in allowed or verdict.split()[0] in set(allowed) - {"correct"}, said)
        self.assertEqual(result.returncode, status_of(verdict))
        if line.get("line"):
            self.assertIn(re.search(rf"(?m)^Cause.*?{path.name}:(\d+)", said)[1], line["line"].split(" | "), said)
        for pattern in patterns:
            self.assertRegex(said, pattern)


def add_tests(folder):
    """A class for the folder, with one test for each line, so that they can be run and reported apart."""
    with open(folder / "expected.tsv", encoding="utf-8") as file:
        tests = {f"test_{number:02}_{Path(line['file']).stem}": lambda self, line=line: self.check_line(folder, line)
                 for number, line in enumerate(csv.DictReader(file, delimiter="\t"))}
    return type(folder.name.title(), (Expected,), tests)


Cases = add_tests(CASES)
Faults = add_tests(FAULTS)
Operations = add_tests(CASES.parent / "operations")

if __name__ == "__main__":
    if ON_GPU:
        require_gpu()
    unittest.main()
