#!/usr/bin/env python3
"""Measure how far gemmlab's GPU times can be trusted. docs/method.md quotes this script's output.

    method.py FIRST.csv [MINIMAL_TIMER]

FIRST.csv is a `standard` run of this machine. These are benchmarks, not tests: they print figures and judge nothing.
"""

import signal
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))
from support import PROGRAM, ROOT, environment, read_rows  # noqa: E402

FOLDER = tempfile.TemporaryDirectory()
POINT = ("op", "type", "m", "n", "k", "variant", "block")
PROCESSES = 5
GEMMS = "naive,tiled,register,tuned,split,cublas,acc,acc-cublas"

# Each ladder is run this many times each way. The shortest points need the most, since from one process to the next
# they move by more than the 2% that is looked for.
LADDERS = (("gemm", "512", "16x16", GEMMS, 19),
           ("gemm", "1024:4096:x2", "16x16", GEMMS, 3),
           ("gemv", "4096,100000x100", "32x8", "naive,tiled,tuned,cublas,acc,acc-cublas", 5),
           ("transform", "4194304", "64x4", "naive,constant,tiled,tuned,cublas,acc", 3))


def gpu_times(path):
    return {tuple(row[column] for column in POINT): float(row["median_ms"]) for row in read_rows(path)
            if (row["kind"], row["device"], row["status"]) == ("point", "gpu", "ok")}


def run(*arguments):
    """The GPU points of a new run, and the seconds that each took, by when its row reached the file."""
    path = Path(FOLDER.name) / f"{time.monotonic_ns()}.csv"
    process = subprocess.Popen([PROGRAM, "run", "--out", path, *arguments], env=environment(),
                               stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    arrivals = []
    while process.poll() is None:
        text = path.read_bytes() if path.exists() else b""
        arrivals += [time.monotonic()] * (text.count(b"\n") - len(arrivals))
        if b",cpu," in text.partition(b"\n")[2]:  # the GPU's rows come first
            process.send_signal(signal.SIGINT)
        time.sleep(0.005)
    costs = [(row, end - start) for row, start, end in zip(read_rows(path), arrivals, arrivals[1:])]
    return gpu_times(path), costs


def percent(ratio):
    return 100 * abs(ratio - 1)


def spread(times):
    return f"{1e3 * statistics.median(times):.4g} us ({1e3 * min(times):.4g} to {1e3 * max(times):.4g})"


def repeatability(first):
    second, costs = run()
    changes = sorted(percent(second[key] / ms) for key, ms in first.items() if ms > 0.02)
    print(f"Repeat: {sum(change <= 2 for change in changes)} of {len(changes)} rows over 20 us agree within 2%; "
          f"median {statistics.median(changes):.2f}%, worst {changes[-1]:.2f}%")
    short = [seconds for row, seconds in costs
             if (row["kind"], row["device"]) == ("point", "gpu") and float(row["median_ms"]) < 3]
    print(f"Cost: {statistics.mean(short):.3f} s on average for {len(short)} points under 3 ms")


def order(op, sizes, block, ladder, times):
    """The two orders alternate, so that a drift of the machine is not taken for the order's doing."""
    variants = ladder.split(",")
    runs = [run("--op", op, "--type", "f32", "--size", sizes, "--block", block, "--variant", ",".join(names))[0]
            for names in times * (variants, variants[::-1])]
    changes = []
    for key in runs[0]:
        library = (*key[:5], "cublas", "")
        forward, backward = (statistics.median(ms[key] / ms[library] for ms in runs[side::2]) for side in (0, 1))
        if key != library:
            changes.append((percent(forward / backward), key))
    worst, key = max(changes)
    print(f"Order: {op} {sizes}: reversing the variants moves {len(changes)} ratios to cuBLAS by at most {worst:.2f}% "
          f"({' '.join(key)}); median {statistics.median(change for change, _ in changes):.2f}%")


def second_opinion(timer):
    """Short times move by a few percent from one process to the next, so each side is the median of several."""
    for op, sizes in (("gemm", "256,1024,4096"), ("gemv", "100000x100,8192"), ("gemv-t", "4096"), ("axpy", "16777216")):
        ours, theirs = {}, {}
        for _ in range(PROCESSES):
            for key, ms in run("--op", op, "--type", "f32", "--size", sizes, "--variant", "cublas")[0].items():
                m, n = key[2] or "1", key[3]
                ours.setdefault((m, n), []).append(ms)
                theirs.setdefault((m, n), []).append(float(subprocess.check_output([timer, op, m, n])))
        for m, n in ours:
            apart = percent(statistics.median(ours[m, n]) / statistics.median(theirs[m, n]))
            print(f"Minimal timer: {op} {m}x{n}: {spread(ours[m, n])} against {spread(theirs[m, n])}, "
                  f"{apart:.1f}% apart")


def build_timer():
    timer = Path(FOLDER.name) / "minimal_timer"
    subprocess.run(["nvcc", "-arch=native", ROOT / "tests/benchmarks/minimal_timer.cu", "-lcublas", "-o", timer],
                   check=True)
    return timer


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    standard = gpu_times(sys.argv[1])
    repeatability(standard)
    for ladder in LADDERS:
        order(*ladder)
    second_opinion(sys.argv[2] if len(sys.argv) == 3 else build_timer())
