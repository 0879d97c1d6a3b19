"""`gemmlab check` on C functions, which need no GPU: every form, and every verdict that a CPU can earn."""

import os
import unittest

from check_support import SQUARE, THREE, CheckTest, gemm

SHARED_SUM = gemm(before="float sum;\n#pragma omp parallel for", start="sum = 0;")


class Verdicts(CheckTest):
    def test_timeout(self):
        self.verdict(
            gemm(before="for (volatile int stuck = n > 40; stuck;) continue;"),
            "wrong (timeout)",
            "stopped after 0.5 s",
            options="--timeout 0.5",
        )

    def test_write_out_of_bounds(self):
        self.verdict(gemm(before="c[n * n] = 0;"), "wrong (out-of-bounds)", "writes past the output")

    def test_read_out_of_bounds(self):
        self.verdict(
            gemm(depth="n + 1", term="a[i * n + p] * b[p * n + j]"), "wrong (out-of-bounds)", "reads past its inputs"
        )

    def test_stray_copy_of_a_guard_is_seen(self):
        self.verdict(gemm(before="c[-1] = a[-1];"), "wrong (out-of-bounds)", "writes past the output")

    def test_crash(self):
        self.verdict("#include <assert.h>\n" + gemm(before="assert(n < 20);"), "wrong (crash)", "Assertion `n < 20'")

    def test_modified_input(self):
        self.verdict(
            gemm("float *a, float *b, float *c, int n", store="c[i * n + j] = sum; if (j == n - 1) a[i * n] = 0;"),
            "wrong (modified-input)",
            "changes its input A",
        )

    def test_a_sum_in_place_must_be_right_every_time(self):
        total = "void sum(float *x, float *s, int n) { for (int i = 1; i < n; i++) x[0] += x[i]; *s = x[0]%s; }"
        self.verdict(total % "", "correct", "It overwrites its input", options="--op sum --size 100")
        self.verdict(total % "; static int calls; *s += ++calls == 15", "wrong (race)", options="--op sum --size 100")

    def test_half_a_sum_is_not_taken_for_lost_fractions(self):
        total = "void sum(const float *x, float *s, int n) { %s t = 0; for (int i = 0; i < %s; i++) t += x[i]; *s = t;}"
        self.verdict(total % ("float", "n / 2"), "wrong (mismatch)", "Wrong: s", "its values differ")
        self.verdict(total % ("int", "n"), "wrong (mismatch)", "It fails at size 32", "fractions are lost")

    def test_unwritten(self):
        self.verdict(gemm(rows="n - 1"), "wrong (unwritten)", "size 32", "the last row")

    def test_race(self):
        self.verdict(
            "static int calls;\n" + gemm(before="calls++;", store="c[i * n + j] = sum + (calls % 7 == 0);"),
            "wrong (race)",
            "results change between runs",
        )

    @unittest.skipIf(len(os.sched_getaffinity(0)) < 2, "threads race only where they run at once")
    def test_a_sum_that_threads_share(self):
        self.verdict(SHARED_SUM, "wrong (race)", "threads share a variable")

    def test_threads_race_whatever_the_environment_says(self):
        self.verdict(SHARED_SUM, "wrong (race)",
                     env={"OMP_NUM_THREADS": "1", "OMP_THREAD_LIMIT": "1", "OMP_DYNAMIC": "true"})

    def test_rows_that_no_thread_takes_are_no_race(self):
        text = gemm(before="\n#pragma omp parallel").replace(
            "int i = 0; i < n;", "int i = n / TEAM * ME; i < n / TEAM * (ME + 1);"
        )
        head = "#include <omp.h>\n#define TEAM omp_get_num_threads()\n#define ME omp_get_thread_num()\n"
        self.verdict(head + text, "limited (multiples-only)", "multiples of 4")

    def test_two_limits_are_both_named(self):
        self.verdict(gemm(rows="n / 8 * 8", store="c[i * n + j] += sum;"),
                     "limited (multiples-only, needs-zeroed-output)", r"Never written: .*\n\n",
                     "multiples of 8", "adds to what the output already holds")

    def test_axpy_keeps_its_roles(self):
        axpy = "void f(int n, float s, float *x, float *y) { for (int i = 0; i < n; i++) %s; }"
        self.verdict(axpy % "x[i] += s * y[i]", "wrong (modified-input)", options="--op axpy")
        self.verdict(axpy % "y[i] = s * x[i]", "wrong (mismatch)", options="--op axpy")

    def test_a_wrapper_is_not_excused_by_what_it_calls(self):
        wrapped = gemm() + f"void solve({SQUARE}) {{ multiply(a, b, c, 0); }}"
        self.verdict(wrapped, "wrong (unwritten)", "`solve`")
        self.verdict(wrapped, "wrong (unwritten)", "`solve`", options="--block 16x16")
        self.verdict(gemm() + f"void verify({SQUARE}) {{ multiply(a, b, c, 0); }}", "correct", "`multiply`")

    def test_transposed(self):
        self.verdict(gemm(store="c[j * n + i] = sum;"), "wrong (transposed)", "exchanged in C")
        self.verdict(gemm(term="a[i * n + p] * b[j * n + p]"), "wrong (transposed)", "exchanged in B")

    def test_inputs_are_not_exchanged_to_get_a_pass(self):
        self.verdict(gemm(term="b[i * n + p] * a[p * n + j]"), "wrong (swapped)", "computes B·A")

    def test_low_precision(self):
        self.verdict(gemm(SQUARE.replace("float", "double")), "wrong (low-precision)", r"loses \d+ bits of f64",
                     "a narrower type")

    def test_mismatch(self):
        self.verdict(gemm(start="int sum = 0;"), "wrong (mismatch)", "fractions are lost")
        self.verdict(gemm().replace("sum +=", "sum ="), "wrong (mismatch)", "only the last term")
        self.verdict(gemm().replace("p = 0", "p = 1"), "wrong (mismatch)", "only terms 1 to")

    def test_a_fault_only_at_large_sizes_is_not_a_limit(self):
        self.verdict(gemm(rows="(n < 200 ? n : 200)"), "wrong (unwritten)", "size 256")

    def test_square_only(self):
        self.verdict(gemm(THREE, "m", "k", "a[i * n + p] * b[p * n + j]"), "limited (square-only)")
        self.verdict(gemm(THREE, "m", "n"), "limited (square-only)")

    def test_needs_zeros(self):
        adds = gemm(store="c[i * n + j] += sum;")
        self.verdict(adds, "limited (needs-zeroed-output)", "adds to what the output already holds")
        self.verdict(adds, "wrong (mismatch)", "adds to what the output already holds", options="--size 8")

    def test_show(self):
        output = self.verdict(gemm(rows="n - 1"), "wrong (unwritten)", options="--size 3 --show")
        a, b, expected, actual = (
            [line.split() for line in part.splitlines()[1:4]]
            for part in output.partition("at size 3:\n\n")[2].split("\n\n")[:4]
        )
        product = [[str(sum(int(a[i][p]) * int(b[p][j]) for p in range(3))) for j in range(3)] for i in range(3)]
        self.assertEqual((expected, actual), (product, product[:2] + [["."] * 3]))

    def test_russian_ends_in_english(self):
        self.verdict(gemm(rows="n - 1"), "wrong (unwritten)", "Причина", options="--lang ru")


class Forms(CheckTest):
    def correct(self, text, *patterns, options=""):
        self.check_pasted(self.write("mine.c", text), options, "correct", *patterns)

    def test_output_first_and_misleading_sizes(self):
        self.correct(gemm("float *c, float *a, float *b, int k, int m, int n", "k", "m"), "--args c,a,b,m,k,n")

    def test_names_give_the_order_of_the_inputs(self):
        self.correct(gemm("float *b, float *a, float *c, int n"), "--args b,a,c,n")

    def test_six_sizes(self):
        self.correct(
            gemm("float *a, float *b, float *c, int ar, int ac, int br, int n, int cr, int cc", "ar", "ac"),
            "--args a,b,c,m,k,k,n,m,n",
        )

    def test_blas(self):
        self.correct(
            gemm(
                "int m, int n, int k, float s, float *a, int lda, float *b, int ldb, float t, float *c, int ldc",
                "m",
                "k",
                "a[i * lda + p] * b[p * ldb + j]",
                "c[i * ldc + j] = s * sum + t * c[i * ldc + j];",
            ),
            "--args m,n,k,alpha,a,lda,b,ldb,beta,c,ldc",
        )

    def test_arrays_and_rows(self):
        indexed = {"term": "a[i][p] * b[p][j]", "store": "c[i][j] = sum;"}
        self.correct(gemm("int n, float a[n][n], float b[n][n], float c[n][n]", **indexed))
        self.correct(gemm("float **a, float **b, float **c, int n", **indexed))
        self.correct(
            "#define n 24\ntypedef int cell;\n"
            + gemm("cell a[n][n], cell b[n][n], cell c[n][n]", start="cell sum = 0;", **indexed),
            "compiled for 24",
            "in i32",
        )

    def test_rows_of_a_fixed_length(self):
        arrays = "float a[MAX][MAX], float b[MAX][MAX], float c[MAX][MAX], int n"
        self.correct("#define MAX 50\n" + gemm(arrays, term="a[i][p] * b[p][j]", store="c[i][j] = sum;"), "up to 50")

    def test_numbers_that_are_not_sizes(self):
        self.correct(gemm(SQUARE + ", int t", before="\n#pragma omp parallel for num_threads(t)"), "square by design")
        self.correct(gemm(SQUARE + ", int start, int end", "end").replace("i = 0", "i = start"), "a,b,c,n,0,m")

    def test_sizes_in_macros(self):
        text = "#define M 12\n#define n 20\nenum { K = 7 };\n" + gemm("float *a, float *b, float *c", "M", "K")
        self.correct(text, "compiled for 12x20x7")
        self.check("mine.c", "--size 8", "undetermined", "compiled for size 12x20x7.*--define N=n")
        self.check("mine.c", "--define M=m --define K=k --define n=n --size 5x6x7,9", "correct")

    def test_other_operations(self):
        sums = "for (int j = 0; j < w; j++) { y[j] = 0; for (int i = 0; i < h; i++) y[j] += mat[i * w + j] * vec[i]; }"
        self.correct(
            f"void f(double *vec, double *mat, double *y, int w, int h) {{ {sums} }}",
            "--args x,a,y,n,m",
            options="--op gemv-t",
        )
        self.check("mine.c", "", "correct", "recognised as `gemv-t`")
        self.check("mine.c", "--op gemv", "wrong (transposed)")
        self.correct(
            "void f(int n, float s, float *x, float *y) { while (n--) y[n] += s * x[n]; }", options="--op axpy"
        )

    def test_unclear_order_of_unlike_inputs_is_asked_about(self):
        self.write(
            "mine.c",
            "void f(float *u, float *z, float *y, int n) {"
            "for (int i = 0; i < n; i++) { y[i] = 0; for (int j = 0; j < n; j++) y[i] += z[i * n + j] * u[j]; } }",
        )
        self.check("mine.c", "--op gemv", "undetermined", "--args x,a,y,n")

    def test_a_right_reference_does_not_excuse_the_parallel_function(self):
        self.write(
            "mine.c", gemm(name="reference") + gemm(name="fast", rows="n - 1", before="\n#pragma omp parallel for")
        )
        self.check("mine.c", "", "wrong (unwritten)", "=> fast: wrong", "=> reference: correct")
        self.check("mine.c", "--entry reference", "correct")

    def test_two_wrong_functions_are_both_told(self):
        self.write("mine.c", gemm(name="one", rows="n / 2") + gemm(name="two", rows="n / 2"))
        self.check("mine.c", "", "wrong (unwritten)", r"=> one: wrong \(unwritten\)", r"=> two: wrong \(unwritten\)")
        self.assertRegex(self.gemmlab("run", "--kernel", "mine.c", "--out", "out.csv", status=2).stderr,
                         "`one` nor `two`.*--entry")

    def test_a_whole_program_from_windows(self):
        self.write("sizes.h", "#pragma once\n#include <conio.h>\n#define cell float\nHANDLE timer;\n")
        text = (
            '// Умножение матриц\n#include "stdafx.h"\n#include <windows.h>\n#include "sizes.h"\n'
            '#include "..\\common\\book.h"\nvoid report() { if (1) { printf("}") }\n#if 0\n}}}\n#endif\n}\n'
            + gemm(start="cell sum = 0;")
            + "int main() {\n#pragma omp parallel\n{ LARGE_INTEGER t; _getch(); }\n}"
        )
        for encoding in ("cp1251", "utf-8-sig", "utf-16"):
            self.check(
                self.write("mine.c", text.replace("\n", "\r\n").encode(encoding)), "--size 5", "correct", "line 11"
            )

    def test_the_cache_follows_the_file_and_its_headers(self):
        self.write("rows.h", "#define ROWS n\n")
        self.write("mine.c", '#include "rows.h"\n' + gemm(rows="ROWS"))
        self.check("mine.c", "--size 4", "correct")
        [module] = (self.folder / "cache" / "gemmlab").iterdir()
        built = module.stat().st_ino, module.stat().st_mtime_ns
        self.check("mine.c", "--size 5", "correct")
        self.assertEqual((module.stat().st_ino, module.stat().st_mtime_ns), built)
        self.write("rows.h", "#define ROWS 1\n")
        self.check("mine.c", "--size 4", "wrong (unwritten)")

    def test_openacc_says_where_it_ran(self):
        self.write("mine.c", gemm(before="\n#pragma acc parallel loop copyin(a[:n*n], b[:n*n]) copyout(c[:n*n])"))
        self.check("mine.c", "", "correct", "OpenACC loops ran on the host", env={"CUDA_VISIBLE_DEVICES": ""})


if __name__ == "__main__":
    unittest.main()
