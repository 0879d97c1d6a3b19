"""What the end-to-end tests share: running the program in a folder of their own, and reading its CSV."""

import csv
import os
import subprocess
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


class ProgramTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def gemmlab(self, *arguments, status=0, env=None, **options):
        """Run the program, and check its exit status."""
        result = subprocess.run([PROGRAM, *map(str, arguments)], cwd=self.folder, env=environment(**(env or {})),
                                capture_output=True, encoding="utf-8", timeout=580, **options)
        self.assertEqual(result.returncode, status, f"{arguments}\n{result.stdout}\n{result.stderr}")
        return result
