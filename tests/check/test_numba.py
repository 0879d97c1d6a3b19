"""Numba's scripts, in `check`, `explain` and sweeps. PYTHON names the Python that has Numba, if python3 has not."""

import os
import subprocess
import sys
import textwrap
import unittest

from check_support import CASES, ON_GPU, CudaTest, main_with_nvcc
from test_expected import add_tests

SCRIPTS = CASES.parent / "numba"
STAGED = (SCRIPTS / "staged.py").read_text()
PLAIN = (SCRIPTS / "plain.py").read_text()
TREE_SUM = (SCRIPTS / "tree_sum.py").read_text()
ADDITION = (SCRIPTS / "old_addition.py").read_text()

Numba = add_tests(SCRIPTS)


class Scripts(CudaTest):
    source_name = "mine.py"

    def script(self, *arguments, **settings):
        self.assertNotIn("Traceback", self.verdict(*arguments, **settings))

    def test_what_is_accepted_is_told(self):
        self.script("import pycuda.autoinit\n", "undetermined", "@cuda.jit kernels in Python", "saved as a .cu file")
        self.script("from numba import cuda\nprint(1)\n", "undetermined", "has no kernel")

    def test_a_syntax_error_has_its_line(self):
        self.script(STAGED.replace("def product(a, b, c):", "def product(a, b, c)"), "no-compile", "mine.py:7: error")

    def test_a_missing_numba_is_named_with_its_cure(self):
        self.write("numba.py", "raise ImportError('No module named numba')\n")
        self.script(STAGED, "undetermined", r"-m pip install 'numba-cuda\[cu\d+\]", status=3,
                    env={"PYTHONPATH": str(self.folder)})

    def test_a_script_leaves_nothing_and_need_not_end(self):
        start = f"import os, absent\nopen('left', 'w')\nimport os\nos.system('touch {self.folder}/ran')\n"
        self.script("\ufeff" + (start + ADDITION + "while True: pass\n").replace("\n", "\r\n"), "correct",
                    "the file's own, on line 18", options="--op add")
        self.assertEqual({path.name for path in self.folder.iterdir()} & {"left", "ran", "__pycache__"}, set())

    def test_a_define_changes_a_constant(self):
        self.script(STAGED, "correct", "blocks of 8x8", options="--define EDGE=8 --size 40")
        self.script(STAGED, "undetermined", "sets no EGDE", options="--define EGDE=8")
        self.script(STAGED, "undetermined", "'EDGE=eight' has no value in Python", options="--define EDGE=eight")

    def test_a_quoted_argument_stays_one_word(self):
        start = "import sys\nif sys.argv[1:] != ['two words', '-n']: sys.exit(1)\n"
        self.script(start + ADDITION, "correct", "its launches were watched",
                    options="--op add --argv \"'two words' -n\"")

    def test_a_guess_of_ours_is_not_blamed_on_the_script(self):
        self.script(STAGED.replace("(a, b, c):", "(a, b, c, pair):\n    one, other = pair"), "undetermined",
                    "the types that we took it to have")

    def test_what_numba_refuses_is_a_refused_launch(self):
        self.script(PLAIN.replace("[blocks, threads]", ""), "wrong (launch-refused)", r"no grid and no block.*py:23")
        self.script(PLAIN.replace("cuda.to_device(A)", "A.tolist()"), "wrong (launch-refused)",
                    "`A` is given a Python list")

    def test_a_launch_must_suit_one_signature(self):
        f32, f64 = (repr("void(T[:, :], T[:, :], T[:, :])".replace("T", name)) for name in ("float32", "float64"))
        self.script(PLAIN.replace("@cuda.jit", f"@cuda.jit({f64})"), "wrong (host-code)",
                    r"`A` is given float32\[:, :\], and the kernel's signature says float64.*py:23")
        self.script(PLAIN.replace("@cuda.jit", f"@cuda.jit([{f64}, {f32}])"), "correct", "in f32")

    def test_integers_among_floats(self):
        self.script(PLAIN.replace("22), np.float32", "22), np.int64"), "wrong (host-code)",
                    "`C` is an array of int64, so the fractions")
        self.script(PLAIN.replace("rand(12, 22).astype(np.float32)", "randint(9, size=(12, 22))"), "correct",
                    "`B` is given an array of int64 .* checked with one of float32")

    def test_a_total_must_be_set_before_it_is_added_to(self):
        start, _, launch = TREE_SUM.replace("np.zeros(1, np.float32)", "total").rstrip().rpartition("\n")
        start += "\ntotal = cuda.device_array(1, np.float32)\n"
        self.script(start + launch, "wrong (host-code)", r"never zeroed before this launch \(mine.py:25\)",
                    "device_array does not clear", options="--op sum")
        for zeroing in "total[0] = 0", "total.copy_to_device(data[:1] * 0)", "cuda.to_device(data[:1] * 0, to=total)":
            with self.subTest(zeroing):
                self.script(f"{start}{zeroing}\n{launch}", "correct", options="--op sum --size 5000")

    def test_a_launch_that_was_not_reached_is_not_tested(self):
        self.script(PLAIN.replace("import math", ""), "correct (launch-not-tested)",
                    "line 22: NameError: name 'math' is not defined")

    def test_a_launch_may_follow_the_card(self):
        for card in "get_current_device()", "gpus[0]", "select_device(0)", "current_context().device":
            with self.subTest(card):
                shape = f"[(cuda.{card}.MULTIPROCESSOR_COUNT // 54, 2), (cuda.{card}.WARP_SIZE // 2, 16)]"
                self.script(PLAIN.replace("[blocks, threads]", shape), "correct", "16x16, in a grid of 2, 2",
                            options="--size 24x22x12")

    def test_a_launch_that_follows_what_is_not_known_is_not_tested(self):
        unknown = "cuda.get_current_device().CLOCK_RATE"
        for side in unknown, f"4 * {unknown}", f"int({unknown})":
            with self.subTest(side):
                self.script(PLAIN.replace("[blocks, ", f"[({side}, 2), "), "correct (launch-not-tested)",
                            r"stopped before any launch \(line 23")

    def test_streams_events_and_questions_do_not_stop_a_script(self):
        steps = """
            free, total = cuda.current_context().get_memory_info()
            print(f"{free / total:.1f}", [card.name for card in cuda.gpus], len(cuda.gpus), cuda.is_available())
            start, stream = cuda.event(), cuda.stream()
            with cuda.gpus[0], stream.auto_synchronize(): start.record(stream)
            print(f"{1 / cuda.event_elapsed_time(start, start) + start.elapsed_time(start):.3f}")"""
        text = PLAIN.replace("def main():", "def main():" + textwrap.indent(textwrap.dedent(steps), "    "))
        self.script(text.replace("[blocks, threads]", "[blocks, threads, stream]"), "correct", "the file's own")

    def test_other_ways_to_launch(self):
        launch = "matmul[blocks, threads](cuda.to_device(A), cuda.to_device(B), C)"
        for other in ("matmul.configure(blocks, threads)(A, B, C)",
                      "matmul.specialize(A, B, C)[blocks, threads](A, B, C)",
                      "with cuda.mapped(A, B) as (a, b), cuda.mapped(C) as c: matmul[blocks, threads](a, b, c)"):
            with self.subTest(other):
                self.script(PLAIN.replace(launch, other), "correct", "the file's own", options="--size 24x22x12")

    def test_arrays_that_do_not_fit_each_other(self):
        self.script(PLAIN.replace("(A), cuda.to_device(B)", "(B), cuda.to_device(A)"), "correct (launch-not-tested)",
                    r"do not fit each other: `A` 12x22, `B` 24x12, `C` 24x22 \(mine.py:23\)")
        self.script(PLAIN.replace("((24, 22)", "((22, 24)"), "correct (launch-not-tested)", "`C` 22x24")

    def test_an_oblong_grid_is_kept_for_a_square_kernel(self):
        text = PLAIN.replace("C.shape[0]", "A.shape[1]").replace("C.shape[1]", "A.shape[1]")
        for sides in "(24, 12)", "(12, 22)", "(24, 22)":
            text = text.replace(sides, "(48, 48)")
        self.script(text.replace("[blocks, ", "[(2, 3), "), "wrong (unwritten)", "the grid is 2x3")

    def test_a_typing_error_has_its_line(self):
        self.script(PLAIN.replace("B[k, j]", "B[k / 1, j]"), "no-compile", "mine.py:13: error", "an index is a float")

    def test_statements_that_do_nothing_are_named(self):
        text = PLAIN.replace("        tmp = 0.", "        tmp = 0.; cuda.syncthreads")
        self.script(text.replace("cuda.synchronize()", "C.copy_to_host()"), "correct",
                    r"`cuda.syncthreads` is named and not called.*py:11", r"thrown away \(.*py:24")

    def test_a_notebook_with_a_nested_kernel(self):
        imports, _, rest = PLAIN.partition("@cuda.jit")
        nested = textwrap.indent("@cuda.jit" + rest, "    ").replace("tmp = 0.", "tmp = 0.\n# print(tmp)")
        self.script(f"!pip install numba\n%matplotlib inline\n{imports}def cell():\n{nested}cell()\n", "correct",
                    "its launches were watched")

    def test_explain_shows_the_python(self):
        said = self.gemmlab("explain", SCRIPTS / "plain.py").stdout
        self.assertRegex(said, r"13 .*tmp \+= A\[i, k\] \* B\[k, j\]")
        self.assertRegex(said, "`A` are not coalesced")

    @unittest.skipUnless(ON_GPU, "it needs a GPU")
    def test_it_is_raced(self):
        rows = self.sweep("--variant", "naive,tiled", "--kernel", SCRIPTS / "staged.py", "--define", "EDGE=8,16",
                          "--size", "100,33x70x9")
        blocks = sorted(row["block"] for row in rows if row["variant"] == "staged")
        self.assertEqual(blocks, ["16x16", "16x16", "8x8", "8x8"])
        self.assertEqual({row["status"] for row in rows}, {"ok"})


if __name__ == "__main__":
    if subprocess.run([os.environ.get("PYTHON", "python3"), "-c", "import numba_cuda"], capture_output=True).returncode:
        print("skipped: there is no numba-cuda")
        sys.exit(1 if "GEMMLAB_REQUIRE_NUMBA" in os.environ else 77)
    main_with_nvcc()
