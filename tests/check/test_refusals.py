"""What `gemmlab check` says of files and options that it cannot use."""

import unittest

from check_support import CheckTest, gemm


class Refusals(CheckTest):
    def test_an_error_is_shown_with_its_own_line(self):
        self.write("tile.h", "#define ZERO 0\n\n")
        self.write("mine.c", '#include "tile.h"\n#include <windows.h>\n' + gemm(start="float sum = nought;"))
        self.check("mine.c", "", "no-compile", r"mine\.c:7:\d+: error: 'nought' undeclared")
        self.check(
            self.write("torn.c", "void multiply(float *a, float *b, float *c {\n"), "", "no-compile", r"torn\.c:1:"
        )

    def test_non_breaking_spaces_are_named(self):
        self.check(self.write("mine.c", gemm().replace("    ", "\u00a0")), "", "no-compile", "non-breaking spaces")

    def test_other_files(self):
        self.check(self.write("mine.rs", "fn main() {}"), "", "undetermined", r"not CUDA \(\.cu\), C ")
        self.check(self.write("mine.c", b"\x7fELF\0\0\1"), "", "undetermined", "not a text file")
        self.check("absent.c", "", "undetermined", "cannot read absent.c")
        self.check(self.write("mine.c", "int main() {}"), "", "undetermined", "no function in mine.c was recognised")
        self.check(
            self.write("mine.c", "typedef struct { float *p; } M; void f(M a, M b, M c) {}"),
            "",
            "undetermined",
            "takes no size, and has none of up to 8192 among its constants",
        )

    def test_options_that_do_not_suit_the_file(self):
        self.write("mine.c", gemm())
        for options, message in (
            ("--entry other", "no function called 'other'"),
            ("--type f64", "works in f32"),
            ("--args a,b,c", "lists 3 parameters, and `multiply` has 4"),
            ("--args a,b,n,c", "gives 'n' to `c`"),
            ("--args a,a,c,n", "name 'a' once"),
            ("--args a,b,c,q", "has no 'q'"),
            ("--define TILE=8", "never mentions TILE"),
            ("--size 2x3x4", "give a square --size"),
        ):
            self.check("mine.c", options, "undetermined", message)

    def test_bad_options_come_before_any_work(self):
        for arguments, message in (
            ([], "name a file"),
            (["f.c", "--grid", "n/"], "--grid 'n/' is not understood"),
            (["f.c", "--define", "8"], "write TILE=8,16,32"),
            (["f.c", "--size", "0"], "not a size"),
            (["f.c", "--op", "gemm,gemv"], "give one --op"),
        ):
            result = self.gemmlab("check", *arguments, status=2)
            self.assertEqual(result.stdout, "")
            self.assertIn(message, result.stderr)


if __name__ == "__main__":
    unittest.main()
