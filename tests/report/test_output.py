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
        self.report(*self.save(Run().preset(["gemm"]).sweeps(), Run("beta").point("naive", 1)), env={})
        self.assertEqual([line for line in self.result.stderr.splitlines() if "pandoc" not in line], [])
        charts = self.folder / "study" / "charts"
        scripts = [path.with_suffix(".gp") for path in charts.glob("*.dat")]
        for template in (ROOT / "plots").glob("*.gp"):
            self.assertTrue(any(template.read_text() in path.read_text() for path in charts.glob("*.gp")), template)

        page = self.read("report.html") + self.read("appendix.html")
        self.assertNotIn("Not drawn", page)
        pictures = {base64.b64decode(data) for data in re.findall(r'src="data:image/svg\+xml;base64,([^"]*)"', page)}
        self.assertEqual(len(pictures), page.count("<figure>"))
        self.assertLessEqual(pictures, {script.with_suffix(".svg").read_bytes() for script in scripts})
        self.assertEqual(re.findall(r'(?:src|href)="(?!data:|#|report.html|appendix.html)', page), [])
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
        self.assertIn("## Conclusions", self.report(*self.save(Run().preset(["gemm"])), status=4,
                                                    env={"PATH": str(self.folder)}))
        self.assertIn("gnuplot failed", self.result.stderr)


class AwkwardNames(ReportTest):
    SOURCE = 'if (a < b && c) {\n\t// комментарий </pre> *x*\n```\n```{=openxml}\n<w:p>\n}'

    def write(self, env):
        run = Run(AWKWARD, gpu=AWKWARD).point("serial", 9).point("serial", 1, 512)
        for variant in (AWKWARD, "../../escape"):
            run.point(variant, 1, block="8x8").point(variant, 2, block="4x4").point(variant, 0.2, 512, block="8x8")
        (self.folder / "a&b.cu").write_bytes(self.SOURCE.replace("\n", "\r\n").encode("utf-8-sig"))
        self.report(*self.save(run), "--title", f"T {AWKWARD}", "--author", f"A {AWKWARD}", "--listing", "a&b.cu",
                    env=env)

    def test_html_and_file_names(self):
        self.write(NO_TOOLS)
        page = self.read("report.html")
        self.assertNotIn("<b>", page + self.read("appendix.html"))
        self.assertEqual(page.count("</pre>"), 1)
        for expected in (f"<title>T {AWKWARD}</title>", f">A {AWKWARD}</p>", f"<code>{AWKWARD}</code>",
                         f"a&b.cu</figcaption><pre><code>{self.SOURCE}</code>"):
            self.assertIn(expected, html.unescape(page))
        self.assertEqual(sorted(path.name for path in self.folder.iterdir()), ["a&b.cu", "results", "study"])
        names = {path.name for path in (self.folder / "study" / "charts").iterdir()}
        self.assertLessEqual({"gemm-f32-blocks-kernel2.gp", "gemm-f32-blocks-escape.gp"}, names)
        for name in names:
            self.assertRegex(name, r"^[a-z0-9_-]+\.[a-z]+$")

    @needs("gnuplot")
    @needs("pandoc")
    def test_gnuplot_and_docx(self):
        self.write({})
        for chart, times in (("time", 2), ("ladder-1024", 2), ("trip", 2), ("blocks-kernel2", 1)):
            text = svg_text(self.folder / "study" / "charts" / f"gemm-f32-{chart}.svg")
            self.assertGreaterEqual(text.count(AWKWARD[:16]), times, chart)
            self.assertIn(AWKWARD, text, chart)

        with zipfile.ZipFile(self.folder / "study" / "report.docx") as docx:
            xml = docx.read("word/document.xml").decode()
        text = "".join(ElementTree.fromstring(xml).itertext())
        for expected in (f"T {AWKWARD}A {AWKWARD}At size", f"For {AWKWARD} at size", f"gemm f32, {AWKWARD}: time",
                         "Listing 1. a&b.cuif (a < b && c) {", "```{=openxml}<w:p>}"):
            self.assertIn(expected, text)
        for markup in ("11906", "Heading1", "Heading2", "SEQ Table", "SEQ Figure", "ImageCaption"):  # A4 is 11906 wide
            self.assertIn(markup, xml)


class UsersFiles(ReportTest):
    def setUp(self):
        super().setUp()
        self.save(Run().preset(["gemm", "axpy"]))
        self.output = self.folder / "study"

    def test_a_stranger_in_the_way_stops_everything(self):
        self.output.mkdir()
        (self.output / "report.md").write_text("mine")
        result = self.gemmlab("report", "results", "--report", "study", status=2, env=NO_TOOLS)
        self.assertIn("study/report.md was not written by gemmlab", result.stderr)
        self.assertEqual({path.name: path.read_text() for path in self.output.iterdir()}, {"report.md": "mine"})

    def test_only_our_own_untouched_files_are_replaced_or_removed(self):
        self.report("results")
        for name in ("notes.txt", "charts/mine.gp", "charts/gemm-f32-time.gp", "charts/axpy-f32-time.gp"):
            (self.output / name).write_text(name)
        self.report("results", "--op", "gemm")
        self.assertEqual([path.name for path in self.output.glob("charts/axpy*")], ["axpy-f32-time.gp"])
        self.assertEqual(self.read("charts/gemm-f32-time.edited-1.gp"), "charts/gemm-f32-time.gp")
        self.assertIn("plot @", self.read("charts/gemm-f32-time.gp"))
        self.report("results")
        self.assertEqual(self.read("charts/axpy-f32-time.edited-1.gp"), "charts/axpy-f32-time.gp")
        for name in ("notes.txt", "charts/mine.gp"):
            self.assertEqual(self.read(name), name)


if __name__ == "__main__":
    unittest.main()
