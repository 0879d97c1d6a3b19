"""`check` sees a file as the compiler does: its branches, its headers and its own names."""

import os
import shutil
import signal
import subprocess
import sys
import unittest

from support import PROGRAM, ROOT, environment

sys.path.insert(0, str(ROOT / "tests" / "check"))
from check_support import SQUARE, CheckTest, gemm  # noqa: E402

EMPTY = f"void multiply({SQUARE}) {{}}\n"


class Preprocessor(CheckTest):
    def correct(self, text, name="mine.c", options=""):
        self.check(self.write(name, text), f"--size 5 {options}", "correct")

    def test_the_faults_of_real_files(self):
        for name in ("if_limits.c", "if_bits.c", "own_bool.c"):
            self.check(ROOT / "tests" / "check" / "faults" / name, "--size 5", "correct")

    def test_conditions(self):
        for condition in ("defined __SSE2__ || defined __ARM_NEON", "(MODE ^ 3) == 2 && ~MODE", "'a' == 97",
                          "__has_include(<stdio.h>)", "__STDC_VERSION__ >= 201112L", "SIZE_MAX > UINT32_MAX",
                          "JOIN(MO, DE)", "-1 > 0u"):
            self.correct("#include <stdint.h>\n#define MODE 1\n#define JOIN(a, b) a##b\n"
                         f"#if {condition}\n{gemm()}#else\n{EMPTY}#endif\n")

    def test_a_define_chooses_the_branch(self):
        text = f"#define FAST 0\n#if FAST\n{gemm()}#else\n{EMPTY}#endif\n"
        self.correct(text, options="--define FAST=1")
        self.check("mine.c", "--size 5", "wrong (unwritten)")

    def test_a_header_in_both_branches(self):
        self.write("cell.h", "#pragma once\ntypedef struct { int unused; } Other;\ntypedef float cell;\n")
        self.correct('#ifdef _WIN32\n#include "cell.h"\n#else\n#include "cell.h"\n#endif\n#include "cell.h"\n'
                     + gemm(start="cell sum = 0;"))

    def test_a_header_that_is_included_twice_on_purpose(self):
        self.write("times.inc", "static T NAME(T x, T y) { return x * y; }\n")
        self.correct('#define T float\n#define NAME times\n#include "times.inc"\n#undef T\n#undef NAME\n'
                     '#define T int\n#define NAME other\n#include "times.inc"\n#undef NAME\n#define NAME times\n'
                     + gemm(term="NAME(a[i * n + p], b[p * n + j])"))

    def test_headers_by_macro_by_angle_brackets_and_in_other_folders(self):
        (self.folder / "lib").mkdir()
        self.write("lib/outer.h", '#include "inner.h"\n'.encode("utf-16"))
        self.write("lib/inner.h", "typedef float cell;\n")
        self.write("inner.h", "#define ZERO 0\n")
        self.correct('#define HEADER "lib/outer.h"\n#include HEADER\n#include<inner.h>\n'
                     + gemm(start="cell sum = ZERO;"))

    def test_a_missing_header_takes_no_standard_type_with_it(self):
        self.correct('#include "course.h"\n' + gemm(start="uint32_t u = 0; bool on = true; float sum = u * on;"))
        self.correct('#include "course.h"\ntypedef int bool;\ntypedef long long int64_t;\nstatic double y1;\n'
                     + gemm(start="bool on = 0; int64_t u = 0; float sum = on + u + y1;"))
        self.check(self.write("mine.c", gemm(start="uint32_t u = 0; float sum = u;")), "", "no-compile")

    def test_an_error_of_the_preprocessor_has_its_line(self):
        self.write("mine.c", "#if 0\n#error never\n#endif\n\n#error choose a mode\n" + gemm())
        self.check("mine.c", "", "no-compile", r"mine\.c:5:\d+: error: #error choose a mode")

    @unittest.skipUnless(shutil.which("nvcc"), "there is no nvcc")
    def test_both_of_nvccs_passes(self):
        self.correct("float on_host(float x) { return x; }\n__device__ float on_device(float x) { return x; }\n"
                     + "".join(f"__host__ __device__ float {name}(float x) {{\n#ifdef __CUDA_ARCH__\n"
                               "return on_device(x);\n#else\nreturn on_host(x);\n#endif\n}\n"
                               for name in ("same", "unused"))
                     + gemm(store="c[i * n + j] = same(sum);"), "mine.cu")

    def test_fifty_thousand_lines(self):
        helpers = "".join(f"#define K{i} {i}\nstatic int f{i}(int x) {{\n    return x + K{i};\n}}\n"
                          for i in range(12500))
        self.correct(helpers + gemm(start="float sum = f0(0);"))

    def test_a_signal_stops_the_compiler(self):
        os.mkfifo(self.folder / "started")
        compiler = self.folder / self.write("cc", "#!/bin/sh\necho $$ >started\nexec sleep 600\n")
        compiler.chmod(0o755)
        with subprocess.Popen([PROGRAM, "check", self.write("mine.c", gemm())], cwd=self.folder,
                              env=environment(CC=str(compiler), XDG_CACHE_HOME=str(self.folder))) as process:
            child = int((self.folder / "started").read_text())
            process.terminate()
            self.assertEqual(process.wait(60), -signal.SIGTERM)
        self.assertFalse(os.path.exists(f"/proc/{child}"))
        self.assertEqual(os.listdir(self.folder / "gemmlab"), [])


if __name__ == "__main__":
    unittest.main()
