"""Time the report of one run, and of many machines: benchmark.py GEMMLAB RESULTS.csv

The machines are copies of that run under other host names.
"""

import csv
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path


def copy_run(source: Path, folder: Path, count: int) -> None:
    with open(source, newline="", encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    folder.mkdir()
    for number in range(count):
        with open(folder / f"{number}.csv", "w", newline="", encoding="utf-8") as file:
            writer = csv.DictWriter(file, list(rows[0]))
            writer.writeheader()
            writer.writerows({**row, "host": f"node{number}"} for row in rows)


def main(program: str, source: str) -> None:
    print("machines  seconds  peak MiB of any one process")
    for count in (1, 50, 125, 250, 500):
        with tempfile.TemporaryDirectory() as scratch:
            results = Path(scratch, "results")
            copy_run(Path(source), results, count)
            start = time.monotonic()
            child = subprocess.Popen([program, "report", results, "--report", Path(scratch, "study")],
                                     stdout=subprocess.DEVNULL)
            _, status, usage = os.wait4(child.pid, 0)
            if status:
                sys.exit("the report failed")
            print(f"{count:8}  {time.monotonic() - start:7.1f}  {usage.ru_maxrss >> 10:8}")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
