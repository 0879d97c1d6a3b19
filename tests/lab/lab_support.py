"""What a lab must do whichever engine runs it, and the means of testing that."""

import os
import re
import signal
import subprocess
import tempfile
from pathlib import Path

from servers import Servers, until
from support import PROGRAM, ProgramTest, environment, read_rows

SWEEP = ("--preset", "quick", "--type", "f32", "--size", "8:11:+1", "--variant", "gated", "--once", "--timeout", "600")
EVERY_VARIANT = ("--preset", "quick", "--op", "gemm", "--type", "f32", "--size", "8", "--once")
SIZES = ["8", "9", "10", "11"]
PLUGIN = str(Path(PROGRAM).parent / "tests" / "lab" / "libplant_gate.so")
WITH_FAKE_GPU = str(Path(PROGRAM).parent / "tests" / "lab" / "gemmlab_with_fake_gpu")


def is_alive(process):
    try:
        return Path(f"/proc/{process}/stat").read_text().rsplit(")", 1)[1].split()[0] != "Z"
    except OSError:
        return False


def altered_program(old, new):
    """The program, asking the loader for something else."""
    data = Path(PROGRAM).read_bytes()
    assert old in data and len(old) == len(new)
    return data.replace(old, new)


class LabTest(ProgramTest):
    """A subclass starts the machines n1, n2 and n3, and gives `engine`: the options that go before their names."""

    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.servers = Servers(Path(folder.name))
        cls.addClassCleanup(cls.servers.close)
        cls.gates = cls.servers.folder / "gates"
        cls.gates.mkdir()
        cls.env = {"GATES": str(cls.gates), "GEMMLAB_PLUGIN": PLUGIN}

    def setUp(self):
        super().setUp()
        self.results, self.labs = self.folder / "results", []
        self.addCleanup(lambda: [file.unlink() for file in self.gates.iterdir()])

    def begin(self, nodes, *options, sweep=SWEEP, env=None, program=PROGRAM, **more):
        arguments = [program, "lab", *self.engine, nodes, "--results", self.results, *sweep, *map(str, options)]
        more = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **more}
        process = subprocess.Popen(arguments, cwd=self.folder, env=environment(**{**self.env, **(env or {})}),
                                   encoding="utf-8", start_new_session=True, **more)
        self.addCleanup(lambda: process.poll() is None and (process.terminate(), process.communicate()))
        self.labs.append(process)
        return process

    def end(self, process, status):
        """Returns the closing table as {machine: (state, rows, cause)}."""
        self.stdout, self.stderr = process.communicate(timeout=580)
        self.assertEqual(process.returncode, status, f"{self.stdout}\n{self.stderr}")
        rows = re.findall(r"^(\S+) +(\w+) +(\d+(?:/\d+)?) *(.*)$", self.stdout.split("\n\n")[0], re.MULTILINE)
        return {row[0]: row[1:] for row in rows}

    def lab(self, nodes, *options, status=0, **more):
        return self.end(self.begin(nodes, *options, **more), status)

    def impatient_lab(self, nodes, states, *options):
        """Run with a short --wait, and again with a longer one if this computer was too slow for that."""
        for wait in (4, 16, 64):
            table = self.lab(nodes, "--wait", wait, *options, status=1)
            if {name: row[:2] for name, row in table.items()} == states:
                return table
        self.fail(table)

    def sizes(self, name):
        return [row["n"] for row in read_rows(self.results / f"{name}.csv") if row["status"] == "ok"]

    def launches(self, name):
        file = self.gates / f"{name}.launches"
        return [line.split() for line in file.read_text().splitlines()] if file.exists() else []

    def close_gate(self, *names):
        for name in names:
            (self.gates / f"{name}.closed").touch()

    def open_gate(self, name):
        (self.gates / f"{name}.closed").unlink()

    def await_gate(self, name):
        """Returns the process of that machine's run, once two rows are home and it is held at the third."""
        run = until(lambda: [int(run) for size, run in self.launches(name) if size == "10"], f"{name} at its gate")[-1]
        until(lambda: self.sizes(name) == SIZES[:2], f"{name}'s first rows")
        return run

    def assert_state(self, row, state, rows, cause):
        self.assertEqual(row[:2], (state, rows), row)
        self.assertRegex(row[2], cause)


class EitherEngine:
    def test_every_machine_is_measured_and_reported(self):
        self.assertEqual(self.lab("n[1-2],n1"), {"n1": ("done", "4/4", ""), "n2": ("done", "4/4", "")})
        self.assertRegex(self.stderr, r"n2: done \[4/4\]")
        report = (self.results / "report" / "report.md").read_text()
        for name in ("n1", "n2"):
            self.assertEqual(self.sizes(name), SIZES)
            self.assertEqual({row["host"] for row in read_rows(self.results / f"{name}.csv")}, {name})
            self.assertIn(name, report)

        before = [self.launches("n1"), (self.results / "n1.csv").read_bytes()]
        self.assertEqual(self.lab("n1,n3", "--report", "study"), {"n1": ("done", "4/4", ""), "n3": ("done", "4/4", "")})
        self.assertEqual([self.launches("n1"), (self.results / "n1.csv").read_bytes()], before)
        self.assertRegex((self.folder / "study" / "report.md").read_text(), r"(?s)n1.*n2.*n3")

    def test_a_run_killed_half_way_keeps_its_rows_and_is_finished_later(self):
        self.close_gate("n2")
        lab = self.begin("n[1-2]")
        os.kill(self.await_gate("n2"), signal.SIGKILL)
        table = self.end(lab, 1)
        self.assert_state(table["n1"], "done", "4/4", "^$")
        self.assert_state(table["n2"], "failed", "2/4", r"signal 9|job \d+ ended as FAILED")
        self.assertIn("unfinished, with 2 of 4 rows", (self.results / "report" / "report.html").read_text())

        self.open_gate("n2")
        path, launched = self.results / "n2.csv", len(self.launches("n2"))
        kept = path.read_bytes()
        path.write_bytes(kept + b"gemm,f32,gat")
        self.assertEqual({row[:2] for row in self.lab("n[1-3]").values()}, {("done", "4/4")})
        self.assertTrue(path.read_bytes().startswith(kept))
        self.assertEqual([self.sizes("n2"), self.sizes("n3")], [SIZES, SIZES])
        self.assertEqual({size for size, _ in self.launches("n2")[launched:]}, {"10", "11"})
        self.assertEqual({(row["host"], row["run_id"]) for row in read_rows(path)},
                         {("n2", read_rows(path)[0]["run_id"])})

    def test_a_hung_machine_is_given_up_and_its_run_ended(self):
        self.close_gate("n2")
        table = self.impatient_lab("n[1-2]", {"n1": ("done", "4/4"), "n2": ("hung", "2/4")})
        self.assertRegex(table["n2"][2], r"no new row in \d+ s")
        until(lambda: not is_alive(self.launches("n2")[-1][1]), "the hung run's end")

    def test_a_wrong_answer_is_a_finding(self):
        (self.gates / "n1.wrong").touch()
        for _ in range(2):
            self.assert_state(self.lab("n1", status=1)["n1"], "done", "4/4", "Wrong, crashed or timed out: 4")

    def test_a_machine_says_what_it_lacks(self):
        sweep = ("--preset", "quick", "--type", "f32", "--size", "8", "--once")
        named = self.lab("n1", "--variant", "naive", "--device", 15, *self.no_gpus, sweep=sweep, status=1)
        self.assert_state(named["n1"], "failed", "0", "GPU 15")
        self.assertEqual(list(self.results.glob("*.csv")), [])

    def test_a_machine_without_a_library_is_partial_until_a_rerun_finds_it(self):
        if "openblas" not in self.gemmlab("run", "--dry-run", "--device", "none", *EVERY_VARIANT).stdout:
            self.skipTest("there is no OpenBLAS to take away")
        broken, program = self.folder / "libopenblas.so.0", self.folder / "program"
        broken.touch()
        program.write_text(f'#!/bin/sh\nLD_LIBRARY_PATH="{self.folder}" exec "{PROGRAM}" "$@"\n')
        program.chmod(0o755)

        def lab(program, status):
            return self.lab("n1", "--program", program, "--device", "none", sweep=EVERY_VARIANT, status=status)["n1"]
        for _ in range(2):
            self.assertRegex(" ".join(lab(program, 1)), r"^partial (\d+)/\1 Leaving out openblas: .*libopenblas0")
        kept = (self.results / "n1.csv").read_bytes()
        self.assertEqual(lab(self.folder / "absent", 1)[0], "failed")  # a try that gets nowhere settles nothing
        broken.unlink()
        self.assertEqual(lab(program, 0)[0], "done")
        self.assertTrue((self.results / "n1.csv").read_bytes().startswith(kept))
        self.assertIn("openblas", [row["variant"] for row in read_rows(self.results / "n1.csv")])
        self.assertEqual(lab(self.folder / "absent", 0)[0], "done")

    def test_a_machine_with_a_broken_driver_is_partial_until_a_rerun_finds_its_gpu(self):
        def lab(status):
            sweep = ("--preset", "quick", "--type", "i32", "--size", "8", "--once")
            return self.lab("n1", "--program", WITH_FAKE_GPU, sweep=sweep, status=status)["n1"]
        broken, path = self.gates / "driver.broken", self.results / "n1.csv"
        broken.touch()
        self.assertRegex(" ".join(lab(1)), r"^partial (\d+)/\1 Leaving out the GPU variants: CUDA finds no GPU")
        kept, before = path.read_bytes(), read_rows(path)
        broken.unlink()
        state, rows, _ = lab(0)
        self.assertTrue(path.read_bytes().startswith(kept))
        added = read_rows(path)[len(before):]
        self.assertEqual((state, rows), ("done", "{0}/{0}".format(len(before) + len(added))))
        self.assertEqual({(row["device"], row["gpu_uuid"], row["host"], row["run_id"]) for row in added},
                         {("gpu", "GPU-fake", "n1", before[0]["run_id"])})
        self.assertNotIn("unfinished", (self.results / "report" / "report.md").read_text())

        whole = path.read_bytes()
        path.write_bytes(whole[:whole.rindex(b"\n", 0, -1) + 1])  # rows with a GPU and rows without resume together
        self.assertEqual(lab(0)[:2], ("done", rows))
        self.assertEqual(path.read_bytes(), whole)

    def test_a_damaged_file_costs_only_its_own_machine(self):
        self.results.mkdir()
        (self.results / "n1.csv").write_text("my notes\n")
        table = self.lab("n[1-2]", status=1)
        self.assert_state(table["n1"], "failed", "0", "n1.csv has no header")
        self.assert_state(table["n2"], "done", "4/4", "^$")
        self.assertEqual((self.results / "n1.csv").read_text(), "my notes\n")

    def test_a_folder_takes_one_sweep_and_one_lab_at_a_time(self):
        self.close_gate("n1")
        lab = self.begin("n1")
        self.await_gate("n1")
        self.lab("n2", status=2)
        self.assertIn("another `gemmlab lab` is using", self.stderr)
        self.open_gate("n1")
        self.end(lab, 0)
        for nodes in ("n[1-2]", "n2"):
            self.lab(nodes, "--seed", 2, status=2)
            self.assertIn("n1.csv holds a different sweep", self.stderr)
        self.assertEqual(self.launches("n2"), [])

    def test_no_path_becomes_shell_code(self):
        odd = "a b'c\"%j\\$(touch made);`touch made`"
        self.results = self.folder / odd
        program = self.folder / f"{odd}.program"
        program.symlink_to(PROGRAM)
        self.assertEqual(self.lab("n1", "--program", program), {"n1": ("done", "4/4", "")})
        self.assertEqual(self.sizes("n1"), SIZES)
        self.assertEqual(sorted(os.listdir(self.folder)), [odd, program.name])
