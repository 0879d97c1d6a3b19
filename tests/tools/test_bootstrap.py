"""What ./bootstrap installs, downloads and advises, with stand-ins for the package managers, pip and Meson."""

import shutil
import subprocess
import sys
import unittest

from tools_support import MachineTest

BASIC_TOOLS = "awk cat cp dirname env grep ln mkdir paste sed sh sort touch tr uname".split()
MESON = 'case $1 in --version) echo {} ;; *) echo "meson $*" >>"$LOG"; mkdir -p build; touch build/build.ninja ;; esac'

# It has pip but not ensurepip, as on Ubuntu without python3-venv; and that pip has no --python.
PYTHON = f"""
case "$*" in
'-c import pip') ;;
'-c import ensurepip' | '-m venv .venv' | *--python*) exit 1 ;;
'-m venv '*--system-site-packages*) mkdir -p .venv/bin && cp "$0" .venv/bin/python ;;
'-m pip '*)
    echo "pip $*" >>"$LOG"
    case "$*" in
    *meson*) cp "$INDEX/meson" .venv/bin ;;
    *cuda-toolkit*) mkdir -p .venv/lib/python3/site-packages && cp -r "$INDEX/nvidia" .venv/lib/python3/site-packages ;;
    esac ;;
*) exec '{sys.executable}' "$@" ;;
esac
"""


class Bootstrap(MachineTest):
    def start_afresh(self):
        super().start_afresh()
        for name in BASIC_TOOLS:
            (self.bin / name).symlink_to(shutil.which(name))
        self.log, index = self.folder / "log", self.folder / "index"
        self.variables.update(LOG=str(self.log), INDEX=str(index))
        self.toolkit("13.0", index / "nvidia" / "cu13")
        self.tool(index / "meson", MESON.format("1.9.0"))
        for name, script in (("meson", MESON.format("1.0.1")), ("python3", PYTHON), ("ninja", ""), ("id", "echo 1000"),
                             ("cc", "echo __clang__ 11"), ("ldconfig", "")):
            self.tool(name, script)

    def bootstrap(self, *arguments, status=0):
        """What it said, and what it ran."""
        self.log.write_text("")
        result = subprocess.run([self.source / "bootstrap", *arguments], env=self.variables, capture_output=True,
                                stdin=subprocess.DEVNULL, encoding="utf-8")
        self.assertEqual(result.returncode, status, result.stderr)
        return result.stderr, self.log.read_text()

    def test_each_distribution_is_told_its_own_packages(self):
        for manager, packages in (
            ("apt-get", "apt-get install g++ gnuplot-nox fonts-dejavu-core libopenblas0 libcmocka-dev pkg-config"),
            ("dnf", "dnf install gcc-c++ gnuplot dejavu-sans-fonts openblas-threads "
                    "libcmocka-devel pkgconf-pkg-config"),
            ("pacman", "pacman -S gcc gnuplot ttf-dejavu openblas cmocka pkgconf"),
        ):
            self.start_afresh()
            self.tool(manager, 'echo "$0" >>"$LOG"')
            self.toolkit("12.4")
            (self.bin / "g++").unlink()
            said, ran = self.bootstrap("test")
            self.assertIn(f"ask an administrator for: {packages}\n", said)
            self.assertNotIn(manager, ran)

    def test_root_installs_and_one_unknown_package_does_not_stop_the_rest(self):
        self.tool("id", "echo 0")
        self.tool("dnf",
                  f'case "$*" in *gnuplot*) exit 1 ;; esac; echo "echo libopenblasp.so.0" >"{self.bin}/ldconfig"')
        said, _ = self.bootstrap("bench")
        self.assertIn("installing openblas-threads\n", said)
        self.assertIn("for: dnf install gnuplot dejavu-sans-fonts\n", said)

    def test_an_old_meson_is_passed_over_with_an_old_pip(self):
        self.tool("meson", MESON.format("0.53.2").replace("meson $*", "old"))
        said, ran = self.bootstrap("bench")
        self.assertRegex(ran, r"(?s)pip>=20\.3.*meson>=0\.61 ninja\nmeson setup build\n$")
        self.assertNotRegex(said, "administrator.*meson")
        self.assertEqual(self.bootstrap("bench")[1], "")

    def test_without_a_compiler_it_stops_and_names_the_package(self):
        self.tool("cc", "exit 1")
        self.tool("pacman", "")
        self.assertIn("pacman -S gcc\n", self.bootstrap("bench", status=3)[0])

    def test_a_driver_brings_the_wheels_once_unless_they_are_declined(self):
        self.driver("13.0", 86)
        said, ran = self.bootstrap("test", "--no-cuda-download", "--suite", "unit")
        self.assertRegex(said, "not getting .* MB.*\n.*without the GPU variants")
        self.assertEqual(ran, "meson setup build\nmeson test -C build --print-errorlogs --suite unit\n")
        said, ran = self.bootstrap("bench")
        self.assertRegex(said, r"getting NVIDIA's CUDA toolkit into .venv: \d+ MB to download")
        self.assertNotIn("without the GPU variants", said)
        self.assertRegex(ran, r"cuda-toolkit\[.*cublas.*\nmeson setup --reconfigure build\n$")
        self.assertEqual(self.bootstrap("bench")[1], "")

    def test_a_driver_that_does_not_start_is_named_and_brings_no_wheels(self):
        self.driver("13.0", 86)
        self.variables["FAKE_DRIVER_ERROR"] = "803"
        said, ran = self.bootstrap("bench")
        self.assertRegex(said, "without the GPU variants.*\n.*driver does not start .*unsupported display driver")
        self.assertNotIn("pip", ran)
        del self.variables["FAKE_DRIVER_ERROR"]
        self.assertIn("cublas", self.bootstrap("bench")[1])

    def test_a_failed_download_costs_only_the_gpu(self):
        self.driver("13.0", 86)
        shutil.rmtree(self.folder / "index" / "nvidia")
        self.assertRegex(self.bootstrap("bench")[0], "pip failed.*\n.*without the GPU variants")
        self.assertIn("there is no nvcc that works", self.bootstrap("cuda", status=3)[0])

    def test_an_old_driver_is_told_the_package_and_gets_only_a_compiler_for_check(self):
        self.driver("12.2", 86)
        self.tool("dnf", "")
        said, ran = self.bootstrap("bench")
        self.assertIn("cuda-toolkit-12-2", said)
        self.assertNotIn("pip", ran)
        self.assertIn("cuda-toolkit[nvcc,cudart,cccl]", self.bootstrap("cuda")[1])

    def test_it_looks_again_once_its_advice_is_followed(self):
        self.toolkit("11.8")
        self.tool("g++", "echo 14")
        self.assertIn("NVCC_PREPEND_FLAGS=-ccbin=", self.bootstrap("bench")[0])
        self.assertEqual(self.bootstrap("bench")[1], "")
        self.tool("older", "echo 11")
        self.variables["NVCC_PREPEND_FLAGS"] = "-ccbin=older"
        said, ran = self.bootstrap("bench")
        self.assertNotIn("without the GPU variants", said)
        self.assertEqual(ran, "meson setup --reconfigure build\n")


if __name__ == "__main__":
    unittest.main()
