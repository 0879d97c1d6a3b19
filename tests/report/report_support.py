"""What the tests of `report` and `compare` share."""

import html
import math
import re
import shutil
import unittest

from support import ProgramTest

# Most tests read only the text, which is much quicker with neither gnuplot nor pandoc to be found.
NO_TOOLS = {"PATH": "/nonexistent"}


def needs(program):
    return unittest.skipUnless(shutil.which(program), f"{program} is not installed")


def plain_markdown(text):
    return re.sub(r"\\(.)|`", r"\1", text).replace("\N{NO-BREAK SPACE}", " ")


def plain_html(page):
    """A page's text, with its headings and tables as Markdown has them."""
    text = page.partition("<main>")[2].partition("</main>")[0].replace(",\n", ", ")
    for tag, plain in [("<h2 [^>]*>", "## "), ("<h3 [^>]*>", "### "), ("</tr>", "|"), (r"<t[dh]\b[^>]*>", "| "),
                       ("</t[dh]>", " "), ("</table>|</caption>", "\n"), ("<[^>]*>", "")]:
        text = re.sub(tag, plain, text)
    return html.unescape(text).replace("\N{NO-BREAK SPACE}", " ")


def printed_pages(text):
    """An estimate of report.md on A4, in millimetres of its 265, with a sixth more for the gaps at page breaks."""
    def height(line):
        if re.match(r"\*(Figure|Рисунок) ", line):
            return 95
        return 12 if line.startswith("#") else 7 if line.startswith("|") else 2 + 5 * math.ceil(len(line) / 85)
    return sum(height(line) for line in text.splitlines() if line) * 7 / 6 / 265


class ReportTest(ProgramTest):
    def save(self, *runs):
        return [run.save(self.folder / "results" / f"{number}.csv") for number, run in enumerate(runs, 1)]

    def report(self, *arguments, status=0, env=NO_TOOLS):
        """The text of the study, which is also kept in `self.text`, and then that of its appendix."""
        self.result = self.gemmlab("report", *arguments, "--report", "study", status=status, env=env)
        self.text = plain_markdown(self.read("report.md"))
        return self.text + plain_html(self.read("appendix.html"))

    def study(self, *arguments):
        """The text of the study alone."""
        self.report(*arguments)
        return self.text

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
