"""What the tests of `gemmlab check` share."""

import csv
import shlex
from pathlib import Path

from support import ProgramTest

CASES = Path(__file__).resolve().parent / "cases"
SQUARE = "const float *a, const float *b, float *c, int n"
THREE = "const float *a, const float *b, float *c, int m, int n, int k"

# For each line of cases/expected.tsv that says what must be told: patterns that the text above the verdict must hold.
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
}


def gemm(
    parameters=SQUARE,
    rows="n",
    depth="n",
    term=None,
    store="c[i * n + j] = sum;",
    start="float sum = 0;",
    before="",
    name="multiply",
):
    """A C function that is right until one of its parts is replaced."""
    return f"""void {name}({parameters}) {{
    {before}
    for (int i = 0; i < {rows}; i++)
        for (int j = 0; j < n; j++) {{
            {start}
            for (int p = 0; p < {depth}; p++) sum += {term or f"a[i * {depth} + p] * b[p * n + j]"};
            {store}
        }}
}}
"""


def expected_lines(suffix):
    with open(CASES / "expected.tsv", encoding="utf-8") as file:
        return [line for line in csv.DictReader(file, delimiter="\t") if line["file"].endswith(suffix)]


class CheckTest(ProgramTest):
    def gemmlab(self, *arguments, env=None, **options):
        return super().gemmlab(*arguments, env={"XDG_CACHE_HOME": str(self.folder / "cache"), **(env or {})}, **options)

    def write(self, name, text):
        (self.folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return name

    def check(self, path, options, verdict, *patterns, status=None, env=None):
        """Check a file, its verdict, the exit status that goes with that, and what is said above it."""
        if status is None:
            status = {"correct": 0, "limited": 1, "wrong": 1}.get(verdict.split()[0], 2)
        result = self.gemmlab("check", path, *shlex.split(options), status=status, env=env)
        said = result.stdout + result.stderr
        self.assertEqual(result.stdout.splitlines()[-1], f"verdict: {verdict}", said)
        for pattern in patterns:
            self.assertRegex(said, pattern)
        return result.stdout

    def check_pasted(self, path, options, verdict, *patterns):
        """The same, and then that the options it prints give that verdict too."""
        output = self.check(path, options, verdict, *patterns)
        self.check(path, output.partition("As options: ")[2].partition("\n")[0], verdict)

    def check_expected(self, line):
        patterns = MUST_TELL[line["file"], line["options"]] if line["must tell"] else []
        self.check(CASES / line["file"], line["options"], line["verdict"].removeprefix("verdict: "), *patterns)


def add_expected_tests(test_class, suffix):
    """One test for each line, so that they can be run and reported apart."""
    for number, line in enumerate(expected_lines(suffix)):
        setattr(test_class, f"test_expected_{number:02}_{Path(line['file']).stem}",
                lambda self, line=line: self.check_expected(line))
