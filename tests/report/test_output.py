"""The files of a study: pictures, formats, awkward names, and the user's own files beside them."""

import base64
import html
import re
import subprocess
import unittest
import zipfile
from xml.etree import ElementTree

from report_support import NO_TOOLS, ReportTest, needs
from support import ROOT
from synthetic import Run

AWKWARD = "`touch x` @a_b^c \"q' <b>&|*$1$ %s\\"


def svg_text(path):
    return "".join(ElementTree.parse(path).getroot().itertext())


class Formats(ReportTest):
    @needs("gnuplot")
    def test_every_kind_of_chart_is_drawn_and_can_be_redrawn(self):
        self.report(*self.save(Run().preset().sweeps(), Run("beta").preset().point("naive", 1, 4096),
                               Run("gamma").point("naive", 1)), "--op", "gemm", env={})
        self.assertEqual([line for line in self.result.stderr.splitlines() if "pandoc" not in line], [])
        charts = self.folder / "study" / "charts"
        scripts = [path.with_suffix(".gp") for path in charts.glob("*.dat")]
        for template in (ROOT / "plots").glob("*.gp"):
            self.assertTrue(any(template.read_text() in path.read_text() for path in charts.glob("*.gp")), template)

        page = self.read("report.html")
        self.assertNotIn("Not drawn", page)
        pictures = {base64.b64decode(data) for data in re.findall(r'src="data:image/svg\+xml;base64,([^"]*)"', page)}
        self.assertEqual(pictures, {script.with_suffix(".svg").read_bytes() for script in scripts})
        self.assertEqual(re.findall(r'(?:src|href)="(?!data:|#)', page), [])
        self.assertEqual(set(re.findall(r'href="#(\w+)"', page)) - set(re.findall(r'id="(\w+)"', page)), set())

        script = charts / "m1-gemm-f32-time.gp"
        script.write_text(script.read_text().replace("Time, ms", "My own label"))
        subprocess.run(["gnuplot", script.name], cwd=charts, check=True)
        self.assertIn("My own label", svg_text(script.with_suffix(".svg")))

    def test_without_gnuplot_the_rest_is_written(self):
        text = self.report(*self.save(Run().preset(["gemm"])))
        self.assertEqual(sum("gnuplot" in line for line in self.result.stderr.splitlines()), 1)
        self.assertIn("install gnuplot-nox", self.result.stderr)
        self.assertNotIn("![", text)
        for page in (text, self.read("report.html")):
            self.assertEqual(page.count("Not drawn: that takes gnuplot"), len(re.findall(r"Figure \d+\. ", page)))
            self.assertIn("Not drawn", page)
        self.assertIn("plot @", self.read("charts/gemm-f32-time.gp"))

    def test_a_failing_gnuplot_costs_only_the_pictures(self):
        (self.folder / "gnuplot").write_text("#!/bin/sh\nexit 1\n")
        (self.folder / "gnuplot").chmod(0o755)
        self.assertIn("## Method", self.report(*self.save(Run().preset(["gemm"])), status=4,
                                               env={"PATH": str(self.folder)}))
        self.assertIn("gnuplot failed", self.result.stderr)


class AwkwardNames(ReportTest):
    def setUp(self):
        super().setUp()
        run = Run(AWKWARD, gpu=AWKWARD).point("serial", 9).point("serial", 1, 512)
        for variant in (AWKWARD, "../../escape"):
            run.point(variant, 1, block="8x8").point(variant, 2, block="4x4").point(variant, 0.2, 512, block="8x8")
        self.report(*self.save(run), env={})

    def test_html_and_file_names(self):
        page = self.read("report.html")
        self.assertNotIn("<b>", page)
        self.assertIn(f"<td>{AWKWARD}</td>", html.unescape(page))
        self.assertEqual(sorted(path.name for path in self.folder.iterdir()), ["results", "study"])
        for path in (self.folder / "study" / "charts").iterdir():
            self.assertRegex(path.name, r"^[a-z0-9-]+\.[a-z]+$")

    @needs("gnuplot")
    def test_gnuplot(self):
        for chart, times in (("time", 2), ("ladder-1024", 2), ("trip", 2), ("blocks-kernel2", 1)):
            text = svg_text(self.folder / "study" / "charts" / f"gemm-f32-{chart}.svg")
            self.assertGreaterEqual(text.count(AWKWARD[:16]), times, chart)
            self.assertIn(AWKWARD, text, chart)

    @needs("pandoc")
    def test_markdown_and_docx(self):
        with zipfile.ZipFile(self.folder / "study" / "report.docx") as docx:
            text = "".join(ElementTree.fromstring(docx.read("word/document.xml")).itertext())
        self.assertIn(f"Host{AWKWARD}CPU", text)
        self.assertIn(f"For {AWKWARD} at size", text)
        self.assertIn(f"— {AWKWARD}: time against size", text)


class UsersFiles(ReportTest):
    def setUp(self):
        super().setUp()
        self.save(Run().preset(["gemm", "axpy"]))
        self.study = self.folder / "study"

    def test_a_stranger_in_the_way_stops_everything(self):
        self.study.mkdir()
        (self.study / "report.md").write_text("mine")
        result = self.gemmlab("report", "results", "--report", "study", status=2, env=NO_TOOLS)
        self.assertIn("study/report.md was not written by gemmlab", result.stderr)
        self.assertEqual({path.name: path.read_text() for path in self.study.iterdir()}, {"report.md": "mine"})

    def test_only_our_own_untouched_files_are_replaced_or_removed(self):
        self.report("results")
        for name in ("notes.txt", "charts/mine.gp", "charts/gemm-f32-time.gp", "charts/axpy-f32-time.gp"):
            (self.study / name).write_text(name)
        self.report("results", "--op", "gemm")
        self.assertEqual([path.name for path in self.study.glob("charts/axpy*")], ["axpy-f32-time.gp"])
        self.assertEqual(self.read("charts/gemm-f32-time.edited-1.gp"), "charts/gemm-f32-time.gp")
        self.assertIn("plot @", self.read("charts/gemm-f32-time.gp"))
        self.report("results")
        self.assertEqual(self.read("charts/axpy-f32-time.edited-1.gp"), "charts/axpy-f32-time.gp")
        for name in ("notes.txt", "charts/mine.gp"):
            self.assertEqual(self.read(name), name)


if __name__ == "__main__":
    unittest.main()
