"""The OpenACC module is found, its absence breaks nothing, and a run on the host gets no time. No GPU is used."""

import os
import shutil
import subprocess
import unittest
from pathlib import Path

from support import PROGRAM, ProgramTest, environment

os.environ["CUDA_VISIBLE_DEVICES"] = ""
BUILD = Path(PROGRAM).parent
MODULE = BUILD / "gemmlab-openacc.so"
PLANTED = {"GEMMLAB_PLUGIN": str(BUILD / "tests" / "kernels" / "openacc" / "libplant_fallback.so"),
           "MODULE": str(MODULE)}
NO_PLUGIN = "would run OpenACC on the host: install libgomp-plugin-nvptx1"


class Finding(ProgramTest):
    def setUp(self):
        super().setUp()
        self.bin = self.folder / "any prefix" / "bin"
        self.bin.mkdir(parents=True)
        self.program = shutil.copy(PROGRAM, self.bin)

    def output(self, *arguments):
        return subprocess.run([self.program, *arguments], cwd=self.folder, env=environment(), check=True,
                              capture_output=True, encoding="utf-8").stdout

    def complaints(self):
        return [line for line in self.output("info").splitlines() if "openacc" in line.lower()]

    def assert_only_openacc_is_lost(self, complaint):
        [line] = self.complaints()
        self.assertRegex(line, complaint)
        self.assertRegex(self.output("list"), r"acc-cublas +gpu +f32,f64")
        self.assertIn("serial", self.output("run", "--size", "8", "--variant", "serial", "--once"))

    def test_beside_the_program(self):
        shutil.copy(MODULE, self.bin)
        self.assertEqual(self.complaints(), [])

    def test_installed_and_reached_through_a_link(self):
        installed = (self.bin / os.environ["MODULE_FOLDER"]).resolve()
        installed.mkdir(parents=True)
        shutil.copy(MODULE, installed)
        (self.folder / "link").symlink_to(self.program)
        self.program = self.folder / "link"
        self.assertEqual(self.complaints(), [])

    def test_absent(self):
        self.assert_only_openacc_is_lost("gemmlab-openacc.so was not found: copy it")

    def test_not_loadable(self):
        (self.bin / MODULE.name).write_text("not a shared object")
        self.assert_only_openacc_is_lost("OpenACC cannot be loaded .*: build gemmlab on this machine")

    def test_from_another_version(self):
        version = self.output("info").split()[2].rstrip(",").encode()
        (self.bin / MODULE.name).write_bytes(MODULE.read_bytes().replace(version + b"\0", b"9" * len(version) + b"\0"))
        self.assert_only_openacc_is_lost("from another build")


class Fallback(ProgramTest):
    def test_rows_are_skipped_and_one_line_says_why(self):
        rows = self.sweep("--type", "f32", "--size", "8,20000", "--variant", "loops,library", "--once", env=PLANTED)
        self.assertEqual(len(rows), 4)
        for row in rows:
            self.assert_untimed(row, "skipped", "host-fallback", NO_PLUGIN)
        self.assertEqual(self.last.stderr.count(NO_PLUGIN), 1)
        self.assertIn("The rows of loops, library will be `skipped`", self.last.stderr)

    def test_list_and_info_say_it_once(self):
        listed = self.gemmlab("list", env=PLANTED).stdout
        self.assertRegex(listed, r"(?s)loops +cpu [^\n]*see \[(\d)\].*library +cpu [^\n]*see \[\1\].*\n\[\1\] libgomp")
        self.assertEqual(listed.count(NO_PLUGIN), 1)
        self.assertEqual(self.gemmlab("info", env=PLANTED).stdout.count(NO_PLUGIN), 1)


if __name__ == "__main__":
    unittest.main()
