"""Results files: never overwritten, never shared, and resumed with no row lost or doubled."""

import csv
import fcntl
import os
import resource
import shlex
import subprocess
import unittest

from cli_support import PLANTED, SMALL
from killing import check_survives_20_kills, keys
from support import PROGRAM, ROOT, ProgramTest, environment, read_rows

THREE = ("--preset", "quick", "--type", "f32", "--size", "8,9,10", "--variant", "serial", "--once")


class Files(ProgramTest):
    def setUp(self):
        super().setUp()
        self.path = self.folder / "run.csv"

    def finished(self):
        self.gemmlab("run", *THREE, "--out", self.path)
        return self.path.read_bytes()

    def assert_resume_refused(self, data, message, *options):
        self.path.write_bytes(data)
        self.assertIn(message, self.gemmlab("run", "--resume", self.path, *options, status=2).stderr)
        self.assertEqual(self.path.read_bytes(), data)

    def test_runs_started_together_get_a_file_each(self):
        runs = [subprocess.Popen([PROGRAM, "run", *SMALL, "--once"], cwd=self.folder, env=environment(),
                                 stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) for _ in range(6)]
        self.assertEqual([run.wait() for run in runs], [0] * 6)
        files = list((self.folder / "results").iterdir())
        self.assertEqual([len(read_rows(file)) for file in files], [1] * 6)
        self.assertEqual(len({read_rows(file)[0]["run_id"] for file in files}), 6)
        self.assertRegex(files[0].name, r"^[\w-]+-\d{8}T\d{6}Z(-\d)?\.csv$")

    def test_no_file_is_overwritten(self):
        self.path.write_text("mine")
        self.assertIn("never overwritten", self.gemmlab("run", *THREE, "--out", self.path, status=2).stderr)
        self.gemmlab("run", *THREE, "--out", "new.csv", "--samples", self.path, status=2)
        self.gemmlab("run", *THREE, "--resume", "new.csv", "--samples", self.path, status=2)
        self.assertEqual([(file.name, file.read_text()) for file in self.folder.iterdir()], [("run.csv", "mine")])

    def test_an_unwritable_place_is_found_before_the_sweep(self):
        self.path.write_text("a file, where a folder is needed")
        for option in ("--out", "--samples", "--report"):
            result = self.gemmlab("run", "--size", 8, "--variant", "chatty", option, self.path / "x", status=4,
                                  env=PLANTED)
            self.assertIn("choose a folder that you may write to", result.stderr)
            self.assertNotIn("launched on", result.stderr)

    def test_a_users_file_in_the_way_of_the_report_is_found_before_the_sweep(self):
        (self.folder / "report.md").write_text("mine")
        self.assertIn("not written by gemmlab", self.gemmlab("run", *THREE, "--report", ".", status=2).stderr)
        self.assertEqual(list(self.folder.glob("results/*")), [])

    def test_an_unfinished_run_is_not_passed_off_as_whole(self):
        whole = self.finished()
        (self.folder / "part.csv").write_bytes(whole[:whole.rindex(b"\n", 0, -1) + 1])
        self.gemmlab("report", "part.csv", "--report", "study", env={"PATH": ""})
        self.assertIn("unfinished, with 2 of 3 rows", (self.folder / "study" / "report.html").read_text())
        self.gemmlab("compare", self.path, self.path, "--fail-slower", 5)
        result = self.gemmlab("compare", self.path, "part.csv", "--fail-slower", 5, status=2)
        self.assertIn("not run: 1.", result.stdout)

    def test_a_profilers_run_and_a_file_of_samples_do_not_spoil_a_folder(self):
        self.gemmlab("run", "--preset", "quick", *SMALL, "--samples", "results/samples.csv")
        self.gemmlab("run", "--preset", "quick", *SMALL, "--once")
        result = self.gemmlab("compare", "results")
        self.gemmlab("report", "results", "--report", "study", "--size", "8,9", env={"PATH": ""})
        self.assertNotIn("for a profiler", (self.folder / "study" / "report.html").read_text())
        self.assertIn("samples.csv holds raw samples", result.stderr)

    def test_a_filter_that_matches_no_row_is_pointed_out(self):
        self.finished()
        warnings = self.gemmlab("compare", self.path, "--size", "8,11", "--block", "4x4").stderr.splitlines()
        self.assertEqual(warnings, ["No row matches --size 11.", "No row matches --block 4x4."])

    def test_a_full_disk_keeps_the_finished_rows(self):
        whole = self.finished()
        limit = len(whole) - 50
        result = self.gemmlab("run", *THREE, "--out", "cut.csv", status=4,
                              preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)))
        self.assertIn("free some space", result.stderr)
        self.assertIn("--resume cut.csv", result.stderr)
        self.assertEqual(keys(self.folder / "cut.csv"), keys(self.path)[:2])
        self.gemmlab("run", "--resume", "cut.csv")
        self.assertEqual(keys(self.folder / "cut.csv"), keys(self.path))

    def test_the_command_to_go_on_can_be_pasted(self):
        limit = len(self.finished()) - 50
        outputs = ["my run.csv", "--report", "Bob's study", "--samples", "raw;1.csv"]
        result = self.gemmlab("run", *THREE, "--out", *outputs, status=4,
                              preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)))
        command = result.stderr.split("To go on: ")[1].splitlines()[0]
        self.assertEqual(shlex.split(command), [PROGRAM, "run", "--resume", *outputs])

    def test_a_file_torn_anywhere_resumes(self):
        whole, expected = self.finished(), keys(self.path)
        header = whole.index(b"\n") + 1
        for length in (0, 10, header, header + 10, len(whole) // 3 * 2, len(whole) - 20, len(whole) - 1, len(whole)):
            with self.subTest(length):
                self.path.write_bytes(whole[:length])
                self.gemmlab("run", *THREE, "--resume", self.path)
                self.assertEqual(keys(self.path), expected)
                self.assertTrue(self.path.read_bytes().startswith(whole[:whole.rfind(b"\n", 0, length) + 1]))

    def test_a_file_of_an_earlier_version_resumes_with_its_own_columns(self):
        self.finished()
        here = read_rows(self.path)[0]
        released = read_rows(ROOT / "tests" / "cli" / "written_by_0.1.0.csv")[0]
        released.update({column: here[column] for column in ("host", "cpu", "cores")})
        names = list(released)
        for kept in (names, names[:-1], names[:names.index("cores") + 1], names[:names.index("cores")]):
            with self.subTest(last=kept[-1]):
                with open(self.path, "w", newline="", encoding="utf-8") as file:
                    csv.writer(file).writerows([kept, [released[name] for name in kept]])
                before = self.path.read_bytes()
                if "cores" not in kept:
                    self.assert_resume_refused(before, "another program or version")
                    continue
                self.gemmlab("run", "--resume", self.path)
                self.assertTrue(self.path.read_bytes().startswith(before))
                rows = read_rows(self.path)
                self.assertEqual([(row["n"], row["status"], row["sweep"], row["cores"], list(row)) for row in rows],
                                 [(n, "ok", released["sweep"], here["cores"], kept) for n in ("8", "9", "10")])

    def test_rows_that_are_no_longer_planned_do_not_stand_in_for_missing_ones(self):
        header, first, *_ = self.finished().splitlines(True)
        self.path.write_bytes(header + first.replace(b",serial,", b",uninstalled,"))
        self.gemmlab("run", "--resume", self.path)
        self.assertEqual([row["planned"] for row in read_rows(self.path)], ["3", "4", "4", "4"])

    def test_a_closed_standard_stream_is_not_taken_for_the_file(self):
        whole = self.finished()
        for stream in (0, 1, 2):
            with self.subTest(stream):
                self.path.write_bytes(whole)
                self.gemmlab("run", "--resume", self.path, status=4 if stream == 1 else 0,
                             preexec_fn=lambda: os.close(stream))
                self.assertEqual(self.path.read_bytes(), whole)

    def test_a_table_that_cannot_be_written_is_a_failure_and_costs_no_row(self):
        for command in (["run", *THREE, "--out", self.path], ["compare", self.path], ["list"]):
            result = self.gemmlab(*command, status=4, preexec_fn=lambda: os.dup2(os.open("/dev/full", os.O_WRONLY), 1))
            self.assertIn("cannot write stdout", result.stderr)
        self.assertEqual([row["status"] for row in read_rows(self.path)], ["ok"] * 3)

    def test_the_host_can_be_named(self):
        self.gemmlab("run", *THREE, "--out", self.path, env={"GEMMLAB_HOST": "desk-7"})
        self.assertEqual({row["host"] for row in read_rows(self.path)}, {"desk-7"})

    def test_a_killed_sweep_resumes_to_the_same_rows(self):
        check_survives_20_kills(self, "--preset", "quick", "--type", "f32", "--size", "20:90:+1",
                                "--variant", "serial,omp")

    def test_resuming_keeps_the_exit_status_of_earlier_findings(self):
        self.gemmlab("run", "--size", 8, "--variant", "one_wrong", "--once", "--out", self.path, status=1, env=PLANTED)
        self.gemmlab("run", "--resume", self.path, status=1, env=PLANTED)
        self.assertEqual(len(read_rows(self.path)), 1)

    def test_resume_refuses_and_changes_nothing(self):
        whole = self.finished()
        torn, row = whole[:-9], read_rows(self.path)[0]
        self.assert_resume_refused(torn.replace(row["cpu"].encode(), b"Other CPU"), "different hardware (its 'cpu'")
        self.assert_resume_refused(torn.replace(b",,,point,", b",Some GPU,GPU-1,point,"), "its 'gpu_uuid'")
        self.assert_resume_refused(torn.replace(f",cpu,{row['host']},".encode(), b",cpu,elsewhere,"), "its 'host'")
        self.assert_resume_refused(torn.replace(f",{row['cores']},,,,".encode(), b",999,,,,"), "999 in the file")
        self.assert_resume_refused(torn, "holds a different sweep", "--size", 11)
        self.assert_resume_refused(whole.replace(row["run_id"].encode(), b"run-2", 1), "several runs")
        self.assert_resume_refused(whole.replace(b"--once", b"--twice"), "'sweep' column")
        self.assert_resume_refused(whole.replace(b",", b";"), "another program")
        self.assert_resume_refused(whole.replace(b"\r\n", b",later\r\n"), "another program or version")
        self.assert_resume_refused(b"notes with no line ending", "another program", *THREE)

    def test_a_file_in_use_is_not_resumed(self):
        whole = self.finished()
        with open(self.path) as held:
            fcntl.flock(held, fcntl.LOCK_EX)
            self.assert_resume_refused(whole, "another run is writing")

    def test_a_lock_that_outlasts_its_run_by_a_moment_is_waited_for(self):
        self.finished()
        with open(self.path) as held:
            fcntl.flock(held, fcntl.LOCK_EX)
            process = subprocess.Popen([PROGRAM, "run", "--resume", self.path], env=environment(),
                                       stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
            with self.assertRaises(subprocess.TimeoutExpired):
                process.wait(0.1)
        self.assertEqual(process.wait(), 0)

    def test_without_gnuplot_the_rest_is_done(self):
        result = self.gemmlab("run", *THREE, "--out", self.path, "--report", "study", env={"PATH": str(self.folder)})
        self.assertEqual(sum("gnuplot" in line for line in result.stderr.splitlines()), 1, result.stderr)
        self.assertIn("study/report.html", result.stdout)
        self.assertIn("H100", (self.folder / "study" / "report.html").read_text())


if __name__ == "__main__":
    unittest.main()
