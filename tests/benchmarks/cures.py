"""Time the slow kernels of tests/explain/kernels on a GPU, as they are and with the cure of their first finding."""

import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))
from support import PROGRAM, ROOT, environment, read_rows  # noqa: E402


def run(*arguments):
    return subprocess.run([PROGRAM, *arguments], env=environment(), capture_output=True, encoding="utf-8").stdout


def prepare(path):
    """The first finding, and a sweep for each version, with its own block. Their dry runs compile them."""
    said = run("explain", path, "--define", "CURED=0,1")
    sweeps = [["run", "--preset", "quick", "--size", "1024", "--block", block, "--variant", path.stem,
               "--kernel", path, "--define", f"CURED={cured}"]
              for cured, block in enumerate(re.findall(r"(?m)^== .* in blocks of (\S+)", said))]
    for sweep in sweeps:
        run(*sweep, "--dry-run")
    return path, re.search(r"(?m)^1\. ([^(\n]*)", said)[1], sweeps


def time_of(sweep):
    with tempfile.TemporaryDirectory() as folder:
        run(*sweep, "--out", f"{folder}/times.csv")
        (row,) = (row for row in read_rows(f"{folder}/times.csv") if row["kind"] == "point")
    return float(row["median_ms"] or "nan")


def main():
    with ThreadPoolExecutor() as pool:
        prepared = list(pool.map(prepare, sorted((ROOT / "tests" / "explain" / "kernels").glob("*.cu"))))
    for path, finding, sweeps in prepared:
        slow, cured = map(time_of, sweeps)
        print(f"{path.stem:18} {slow:8.3f} ms {cured:7.3f} ms {slow / cured:7.2f}x  {finding}", flush=True)


if __name__ == "__main__":
    main()
