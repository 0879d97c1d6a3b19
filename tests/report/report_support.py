"""What the tests of `report` and `compare` share."""

import re
import shutil
import unittest

from support import ProgramTest

# Most tests read only the text, which is much quicker with neither gnuplot nor pandoc to be found.
NO_TOOLS = {"PATH": "/nonexistent"}


def needs(program):
    return unittest.skipUnless(shutil.which(program), f"{program} is not installed")


class ReportTest(ProgramTest):
    def save(self, *runs):
        return [run.save(self.folder / "results" / f"{number}.csv") for number, run in enumerate(runs, 1)]

    def report(self, *arguments, status=0, env=NO_TOOLS):
        """The text of report.md, without its escapes."""
        self.result = self.gemmlab("report", *arguments, "--report", "study", status=status, env=env)
        return re.sub(r"\\(.)", r"\1", self.read("report.md"))

    def read(self, name):
        return (self.folder / "study" / name).read_text(encoding="utf-8")

    def series(self, chart):
        """A chart's data: for each series, its unbroken stretches of (x, y)."""
        found = {}
        for block in self.read(f"charts/{chart}.dat").split("# x y low high\n")[1].split("\n\n\n"):
            name, _, body = block.partition("\n")
            found[name[2:]] = [[tuple(map(float, line.split()[:2])) for line in stretch.splitlines()]
                               for stretch in body.split("\n\n")]
        return found
