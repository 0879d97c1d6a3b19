"""`gemmlab run --kernel` with C functions."""

import shutil
import unittest

from check_support import CASES, SQUARE, CheckTest, gemm
from support import read_rows

# It is right every time, and does the work only when the inputs differ from those of any earlier call.
REMEMBERS = (
    "#include <stdlib.h>\n#include <string.h>\n"
    + gemm(name="work")
    + """
void multiply(const float *a, const float *b, float *c, int n) {
    static struct { float key; int n; float *answer; } kept[4096];
    float key = 0;
    int i = 0;
    for (int j = 0; j < n * n; j++) key += a[j] * (j % 5) + b[j];
    while (kept[i].answer && (kept[i].key != key || kept[i].n != n)) i++;
    if (!kept[i].answer) work(a, b, kept[i].answer = malloc(n * n * sizeof *c), kept[i].n = n), kept[i].key = key;
    memcpy(c, kept[i].answer, n * n * sizeof *c);
}
"""
)


class Race(CheckTest):
    def race(self, *arguments, **options):
        return self.sweep("--device", "none", "--variant", "serial", "--kernel", *arguments, **options)

    def test_it_is_timed_only_where_it_is_right(self):
        rows = self.race(CASES / "pairs_of_rows.c", "--size", "32,33", status=1)
        self.assertEqual(
            [(row["variant"], row["n"], row["status"]) for row in rows],
            [
                ("serial", "32", "ok"),
                ("pairs_of_rows", "32", "ok"),
                ("serial", "33", "ok"),
                ("pairs_of_rows", "33", "wrong"),
            ],
        )
        self.assert_untimed(rows[3], "wrong", "unwritten", "33 of 1089")

    def test_threads_types_and_the_report(self):
        rows = self.race(
            CASES / "openmp_rows.c", "--name", "mine", "--size", "16,8x9x10", "--threads", "1,2", "--report", "study"
        )
        self.assert_all_ok(rows, 6)
        self.assertEqual({row["type"] for row in rows}, {"f64"})
        self.assertEqual([row["threads"] for row in rows if row["variant"] == "mine"], ["1", "2"] * 2)
        self.assertIn("mine", (self.folder / "study" / "report.md").read_text(encoding="utf-8"))

    def test_a_preset_is_narrowed_to_its_operation(self):
        rows = self.race(self.write("serial.c", gemm()))
        self.assertEqual({(row["op"], row["variant"]) for row in rows}, {("gemm", "serial"), ("gemm", "my-serial")})

    def test_an_argument_follows_the_block(self):
        self.write("mine.c", gemm(SQUARE + ", int side", before="if (side != 8 && side != 16) return;"))
        rows = self.race("mine.c", "--args", "a,b,c,n,block.x", "--block", "8x8,16x16,4x4", "--size", "20", status=1)
        self.assertEqual([(row["block"], row["status"]) for row in rows if row["variant"] == "mine"],
                         [("8x8", "ok"), ("16x16", "ok"), ("4x4", "wrong")])

    def test_a_layout_and_a_further_source(self):
        self.write("scaled.c", "float scaled(float x, float y) { return x * y; }")
        self.write("mine.c", "float scaled(float, float);\n" + gemm(term="scaled(a[i * n + p], b[j * n + p])"))
        rows = self.race("mine.c", "--layout", "row,col,row", "--with", "scaled.c", "--size", "20")
        self.assert_all_ok(rows, 2)
        self.assertEqual(rows[1]["params"], "layout=row,col,row")

    def test_defines(self):
        self.write(
            "mine.c",
            "#define STEP 1\nconst int n = 3;\n" + gemm("float *a, float *b, float *c").replace("i++", "i += STEP"),
        )
        rows = self.race("mine.c", "--define", "STEP=1,2", "--define", "n=n", "--size", "1,6", status=1)
        self.assertEqual(
            [(row["n"], row["params"], row["status"]) for row in rows if row["variant"] == "mine"],
            [
                ("1", "STEP=1 n=n", "ok"),
                ("1", "STEP=2 n=n", "ok"),
                ("6", "STEP=1 n=n", "ok"),
                ("6", "STEP=2 n=n", "wrong"),
            ],
        )

    def test_a_size_that_it_cannot_take_is_skipped(self):
        self.assert_untimed(
            self.race(self.write("mine.c", gemm()), "--size", "2x3x4")[1], "skipped", "unsupported", "square"
        )

    def test_zeroing_is_part_of_its_time(self):
        self.assert_all_ok(self.race(self.write("mine.c", gemm(store="c[i * n + j] += sum;")), "--size", "20"), 2)
        self.assertIn("zeroing that is part of its time", self.last.stderr)

    def test_a_kept_answer_earns_no_time(self):
        row = self.race(self.write("mine.c", REMEMBERS), "--size", "400")[1]
        self.assertEqual(row["status"], "ok")
        self.assertIn("timed on new inputs", row["note"])
        self.write("mine.c", REMEMBERS.replace("kept[i].key != key || ", ""))
        self.assertEqual(self.race("mine.c", "--size", "40", status=1)[1]["status"], "wrong")

    def test_an_answer_kept_in_a_file_earns_no_time_in_a_second_run(self):
        for _ in range(2):
            row = self.race(CASES.parent / "faults" / "remembers.c", "--size", "640")[1]
            self.assertEqual(row["status"], "ok")
            self.assertIn("timed on new inputs", row["note"])
        self.assertTrue(list(self.folder.glob("memo-*")))

    def test_resume(self):
        path = self.write("it's mine.c", gemm())
        self.race(path, "--args", "a,b,c,(n + 0)", "--size", "4,5")
        [whole] = self.folder.glob("*.csv")
        part = self.folder / "part.csv"
        part.write_bytes(b"".join(whole.read_bytes().splitlines(keepends=True)[:-1]))
        shutil.copy(part, self.folder / "other.csv")
        self.gemmlab("run", "--resume", part)
        self.assertEqual(
            *([(row["variant"], row["n"], row["status"]) for row in read_rows(file)] for file in (part, whole))
        )
        self.write(path, gemm() + "// changed")
        self.assertIn("has changed", self.gemmlab("run", "--resume", "other.csv", status=2).stderr)

    def test_refusals_write_nothing(self):
        self.write("mine.c", gemm())
        for arguments, message in (
            (["--entry", "f"], "put --kernel FILE before it"),
            (["--kernel", self.write("torn.c", "void f(")], "torn.c:1:"),
            (["--kernel", "mine.c", "--kernel", "mine.c"], "put --name LABEL after"),
            (["--kernel", "mine.c", "--name", "serial"], "two variants would be called"),
            (["--kernel", "mine.c", "--op", "gemm,gemv"], "give one --op"),
        ):
            self.assertIn(message, self.gemmlab("run", "--out", "out.csv", *arguments, status=2).stderr)
        self.assertFalse((self.folder / "out.csv").exists())


if __name__ == "__main__":
    unittest.main()
