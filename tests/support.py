"""What the end-to-end tests share: running the program in a folder of their own, and reading its CSV."""

import csv
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PROGRAM = str(Path(os.environ.get("GEMMLAB", ROOT / "build" / "gemmlab")).resolve())


def read_rows(path):
    with open(path, newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def environment(**changes):
    return {**os.environ, "LC_ALL": "C", **changes}


def require_gpu():
    """Exit with 77, which Meson shows as skipped, where there is no GPU."""
    info = subprocess.run([PROGRAM, "run", "--dry-run", "--size", "1", "--variant", "naive"], env=environment(),
                          capture_output=True, encoding="utf-8")
    if info.returncode == 3 and "GEMMLAB_REQUIRE_GPU" not in os.environ:
        print(f"skipped: {info.stderr}")
        sys.exit(77)


class ProgramTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def gemmlab(self, *arguments, status=0, env=None, **options):
        """Run the program, and check its exit status unless that is None."""
        result = subprocess.run([PROGRAM, *map(str, arguments)], cwd=self.folder, env=environment(**(env or {})),
                                capture_output=True, encoding="utf-8", timeout=580, **options)
        if status is not None:
            self.assertEqual(result.returncode, status, f"{arguments}\n{result.stdout}\n{result.stderr}")
        return result

    def sweep(self, *arguments, **options):
        """Run a sweep into a new file, and return its points. The whole result is kept in `self.last`."""
        path = self.folder / f"sweep{len(list(self.folder.iterdir()))}.csv"
        self.last = self.gemmlab("run", "--preset", "quick", "--out", path, *arguments, **options)
        self.ceilings = [row for row in read_rows(path) if row["kind"] == "ceiling"]
        return [row for row in read_rows(path) if row["kind"] == "point"]

    def assert_all_ok(self, rows, count):
        self.assertEqual([row for row in rows if row["status"] != "ok"], [])
        self.assertEqual(len(rows), count)

    def assert_untimed(self, row, status, reason, note):
        self.assertEqual((row["status"], row["reason"]), (status, reason), row)
        self.assertRegex(row["note"], note)
        for column in ("median_ms", "gflops", "gbps", "min_ms", "ci_low_ms", "ci_high_ms", "total_ms"):
            self.assertEqual(row[column], "", column)
