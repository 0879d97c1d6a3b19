"""Checking a class: many files at once, and the table of their verdicts."""

import subprocess
import unittest

from check_support import CASES, HAS_NVCC, CheckTest, gemm
from support import PROGRAM, environment, read_rows


class Marking(CheckTest):
    def setUp(self):
        super().setUp()
        self.paths = [self.write("right.c", gemm()), self.write("broken.c", gemm(term="undeclared")),
                      self.write("two.c", gemm(name="plain") + gemm(name="short_of_rows", rows="n - 1"))]

    def test_jobs_print_what_one_job_prints_in_the_same_order(self):
        said = [subprocess.run([PROGRAM, "check", "--size", "9", "--jobs", jobs, *self.paths], cwd=self.folder,
                               env=environment(XDG_CACHE_HOME=str(self.folder)), stdout=subprocess.PIPE,
                               stderr=subprocess.STDOUT, encoding="utf-8") for jobs in ("1", "3")]
        self.assertEqual(said[0].stdout, said[1].stdout)
        self.assertEqual([result.returncode for result in said], [2, 2])
        self.assertRegex(said[1].stdout, r"(?s)== right.c.*correct.*== broken.c.*undeclared.*no-compile.*== two.c")

    def test_the_table_has_one_row_for_each_path(self):
        self.gemmlab("check", "--size", "9", "--jobs", "2", "--out", "marks.csv", *self.paths, status=2)
        right, broken, two = read_rows(self.folder / "marks.csv")
        self.assertEqual((right["verdict"], right["cause"], right["library"]), ("correct", "", "0"))
        self.assertGreater(float(right["median_ms"]), 0)
        self.assertEqual((broken["verdict"], broken["device"]), ("no-compile", ""))
        self.assertEqual(two["functions"], "plain: correct; short_of_rows: wrong (unwritten)")
        self.assertEqual((two["verdict"], two["entry"], two["median_ms"]), ("wrong (unwritten)", "short_of_rows", ""))
        self.assertRegex(two["cause"], r"\(two\.c:10\)$")

    @unittest.skipUnless(HAS_NVCC, "it needs nvcc")
    def test_the_simulator_gives_no_time(self):
        self.gemmlab("check", "--size", "9", "--out", "marks.csv", CASES / "plain.cu", CASES / "cublas_call.cu",
                     status=1)
        rows = read_rows(self.folder / "marks.csv")
        self.assertEqual([(row["device"], row["library"], row["median_ms"], row["gflops"]) for row in rows],
                         [("simulator", "0", "", ""), ("simulator", "1", "", "")])

    def test_a_sum_in_place_is_correct_and_has_no_time(self):
        self.gemmlab("check", "--out", "marks.csv", CASES.parent / "operations" / "sum_in_place.c")
        (row,) = read_rows(self.folder / "marks.csv")
        self.assertEqual((row["verdict"], row["median_ms"], row["note"]),
                         ("correct", "", "not timed: it overwrites its input"))

    def test_a_failure_while_timing_changes_the_verdict(self):
        self.write("late.c", gemm(before="static int calls; if (++calls > 200) return;"))
        result = self.gemmlab("check", "--size", "9", "--out", "marks.csv", "late.c", status=1)
        self.assertIn("while it was timed", result.stdout)
        [row] = read_rows(self.folder / "marks.csv")
        self.assertEqual((row["verdict"].split()[0], row["median_ms"]), ("wrong", ""))

    def test_one_stall_is_no_timeout(self):
        stall = f'if (mkdir("{self.folder}/stalled", 0700) == 0) sleep(30);'
        self.write("once.c", "#include <sys/stat.h>\n#include <unistd.h>\n" + gemm(before=stall))
        self.check("once.c", "--size 9 --args a,b,c,n --timeout 1", "correct", "Tried: size 9")
        self.assertTrue((self.folder / "stalled").exists())

    def test_a_table_is_never_overwritten(self):
        self.write("marks.csv", "last year's")
        result = self.gemmlab("check", "--out", "marks.csv", "right.c", status=2)
        self.assertIn("choose another name", result.stderr)
        self.assertNotIn("--resume", result.stderr)
        self.assertEqual((self.folder / "marks.csv").read_text(encoding="utf-8"), "last year's")

    def test_a_bad_number_of_jobs(self):
        self.assertIn("from 1 to 1024", self.gemmlab("check", "--jobs", "0", "right.c", status=2).stderr)

    def test_a_file_that_crashes_or_is_no_source_gets_a_row_too(self):
        paths = [
            self.write("crash.c", gemm(before="*(volatile int *)0 = 1;")),
            self.write("torn.c", "void f("),
            self.write("notes, final.txt", "hello"),
            str(CASES / "pairs_of_rows.c"),
            str(CASES / "openmp_rows.c"),
        ]
        self.gemmlab("check", "--size", "48", "--out", "marks.csv", *paths, status=2)
        rows = read_rows(self.folder / "marks.csv")
        self.assertEqual(
            [(row["path"], row["verdict"], row["size"]) for row in rows],
            list(
                zip(
                    paths,
                    ["wrong (crash)", "no-compile", "undetermined", "correct", "correct"],
                    ["", "", "", "48", "48"],
                )
            ),
        )
        self.assertEqual([bool(row["median_ms"]) for row in rows], [False, False, False, True, True])
        self.assertIn("marks.csv", self.gemmlab("check", "--out", "marks.csv", paths[0], status=2).stderr)
        self.assertEqual(read_rows(self.folder / "marks.csv"), rows)

    def test_options_belong_to_the_file_before_them(self):
        text = gemm(name="good") + gemm(name="bad", rows="1")
        result = self.gemmlab(
            "check",
            "--size",
            "4",
            "--entry",
            "good",
            self.write("a.c", text),
            self.write("b.c", text),
            "--entry",
            "bad",
            self.write("c.c", text),
            status=1,
        )
        self.assertEqual(
            [line for line in result.stdout.splitlines() if line.startswith("verdict")],
            ["verdict: correct", "verdict: wrong (unwritten)", "verdict: correct"],
        )

    def test_a_files_own_define_replaces_the_common_one(self):
        self.write("mine.c", "#define STEP 3\n" + gemm().replace("i++", "i += STEP"))
        result = self.gemmlab(*"check --size 4 --define STEP=1 mine.c mine.c --define STEP=2".split(), status=1)
        self.assertRegex(result.stdout, r"(?s)n --define STEP=1\n.*: correct\n.*n --define STEP=2\n.*: wrong")


if __name__ == "__main__":
    unittest.main()
