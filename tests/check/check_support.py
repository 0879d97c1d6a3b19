"""What the tests of `gemmlab check` share."""

import os
import shlex
import shutil
import sys
import tempfile
import unittest
from pathlib import Path

from support import ROOT, ProgramTest, require_gpu

CASES = Path(__file__).resolve().parent / "cases"
FAULTS = CASES.parent / "faults"

# The same tests run in the simulator, and in the GPU suite on a card.
ON_GPU = "GEMMLAB_TEST_ON_GPU" in os.environ
HAS_NVCC = bool(shutil.which("nvcc") or shutil.which(ROOT / ".venv" / "cuda" / "bin" / "nvcc"))

INDICES = "int row = blockIdx.y * blockDim.y + threadIdx.y, col = blockIdx.x * blockDim.x + threadIdx.x;"
SQUARE = "const float *a, const float *b, float *c, int n"
THREE = "const float *a, const float *b, float *c, int m, int n, int k"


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


def kernel(parameters=SQUARE, rows="n", depth="n", indices=INDICES, store="c[row * n + col] = sum;", name="multiply"):
    return f"""__global__ void {name}({parameters}) {{
    {indices}
    if (row >= {rows} || col >= n) return;
    float sum = 0;
    for (int p = 0; p < {depth}; p++) sum += a[row * {depth} + p] * b[p * n + col];
    {store}
}}
"""


def program(body, **options):
    return kernel(**options) + f"int main(int argc, char **argv) {{\n    float *a, *b, *c;\n{body}\n}}\n"


def status_of(verdict):
    return {"correct": 0, "limited": 1, "wrong": 1}.get(verdict.split()[0], 2)


class CheckTest(ProgramTest):
    shared_cache = None
    source_name = "mine.c"

    def gemmlab(self, *arguments, env=None, **options):
        cache = self.shared_cache.name if self.shared_cache else str(self.folder / "cache")
        usual = {"XDG_CACHE_HOME": cache, **({} if ON_GPU else {"CUDA_VISIBLE_DEVICES": ""})}
        result = super().gemmlab(*arguments, env={**usual, **(env or {})}, **options)
        if ON_GPU:
            self.assertNotIn("There is no usable GPU", result.stdout)
        return result

    def write(self, name, text):
        (self.folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return name

    def check(self, path, options, verdict, *patterns, status=None, env=None):
        """Check a file, its verdict, the exit status that goes with that, and what is said above it."""
        status = status_of(verdict) if status is None else status
        result = self.gemmlab("check", path, *shlex.split(options), status=status, env=env)
        said = result.stdout + result.stderr
        self.assertEqual(result.stdout.splitlines()[-1], f"verdict: {verdict}", said)
        for pattern in patterns:
            self.assertRegex(said, pattern)
        return result.stdout

    def verdict(self, text, verdict, *patterns, options="", **settings):
        """The same, for a file with this text."""
        return self.check(self.write(self.source_name, text), options, verdict, *patterns, **settings)

    def check_pasted(self, path, options, verdict, *patterns):
        """Check a file, and then that the options it prints give that verdict too."""
        output = self.check(path, options, verdict, *patterns)
        self.check(path, output.partition("As options: ")[2].partition("\n")[0], verdict)


class CudaTest(CheckTest):
    shared_cache = tempfile.TemporaryDirectory()  # so that the stand-in for cudart is compiled once
    source_name = "mine.cu"


def main_with_nvcc():
    if not HAS_NVCC:
        print("skipped: there is no nvcc")
        sys.exit(77)
    if ON_GPU:
        require_gpu()
    unittest.main()
