"""Mark the files of tests/check/course, and score the verdicts and the lines of their first causes.

With a number, that many .cu files are marked by one command, each compiled afresh, and the time is printed.
"""

import csv
import itertools
import re
import shlex
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))
from support import PROGRAM, ROOT, environment  # noqa: E402

COURSE = ROOT / "tests" / "check" / "course"


def mark(lines, folder):
    """Each line's verdict and the line of its first cause. Files with the same options share a command."""
    marks = {}
    for options in {line["options"] for line in lines}:
        names = [line["file"] for line in lines if line["options"] == options]
        said = subprocess.run([PROGRAM, "check", *shlex.split(options), *names], cwd=folder, capture_output=True,
                              env=environment(XDG_CACHE_HOME=str(folder / "cache")), encoding="utf-8").stdout
        for name, text in zip(names, re.split(r"(?m)^== .*\n", said)[-len(names):]):
            cause = re.search(rf"(?m)^Cause.*?{name}:(\d+)", text)
            marks[name] = re.search(r"(?m)^verdict: (.*)", text)[1], cause and cause[1]
    return marks


def score(lines, marks):
    verdicts = places = passed = 0
    for line in lines:
        (verdict, place), allowed = marks[line["file"]], line["verdict"].split(" | ")
        is_right = verdict in allowed or (verdict.startswith("wrong") and "wrong" in allowed)
        is_placed = place in line["line"].split(" | ")
        verdicts, places = verdicts + is_right, places + is_placed
        passed += verdict.startswith("correct") and "correct" not in allowed
        if not is_right or (line["line"] and not is_placed):
            print(f"{line['file']}: {verdict}, line {place}; expected {line['verdict']}, line {line['line']}")
    print(f"verdicts: {verdicts} of {len(lines)}; lines: {places} of {sum(bool(line['line']) for line in lines)}; "
          f"wrong files passed: {passed}")


def main(count):
    with open(COURSE / "expected.tsv", encoding="utf-8") as file:
        lines = list(csv.DictReader(file, delimiter="\t"))
    if count:
        lines = itertools.islice(itertools.cycle(line for line in lines if line["file"].endswith(".cu")), count)
    with tempfile.TemporaryDirectory() as name:
        folder, copies = Path(name), []
        for number, line in enumerate(lines):
            copies.append({**line, "file": f"{number}_{line['file']}"})
            (folder / copies[-1]["file"]).write_bytes((COURSE / line["file"]).read_bytes() + b"int copy%d;\n" % number)
        start = time.monotonic()
        marks = mark(copies, folder)
        print(f"{len(copies)} files in {time.monotonic() - start:.0f} s")
    score(copies, marks)


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 0)
