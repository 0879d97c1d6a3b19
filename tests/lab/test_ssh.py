"""`gemmlab lab --ssh`, against ClusterShell and sshd."""

import fcntl
import os
import pty
import resource
import shlex
import shutil
import signal
import struct
import subprocess
import sys
import termios
import unittest
from pathlib import Path

from lab_support import SIZES, EitherEngine, LabTest, altered_program, is_alive
from servers import require, start_room, until
from support import PROGRAM

MACHINES = ("n1", "n2", "n3")


def ancestors(process):
    while process > 1:
        name, rest = Path(f"/proc/{process}/stat").read_text().split("(", 1)[1].rsplit(")", 1)
        yield process, name
        process = int(rest.split()[1])


class Ssh(EitherEngine, LabTest):
    engine = ("--max-load", "100", "--ssh")
    no_gpus = ()

    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        inherited = {key: value for key, value in os.environ.items() if key.endswith("SAN_OPTIONS")}
        cls.env.update(start_room(cls.servers, MACHINES, {**cls.env, **inherited, "CUDA_VISIBLE_DEVICES": "-1"}))

    def begin(self, nodes, *options, **more):
        """The machines have the program already, unless the test names the one to be copied. A later --program wins."""
        return super().begin(nodes, *([] if "program" in more else ["--program", PROGRAM]), *options, **more)

    def copy_of_program(self):
        """It lies away from its modules, which would be copied with it."""
        return shutil.copy(PROGRAM, self.folder)

    def tearDown(self):
        until(lambda: not list(self.servers.folder.glob("*/tmp/*")), "the machines' clearing up")

    def install(self, machine, name, content):
        path = self.servers.folder / machine / "bin" / name
        path.write_bytes(content)
        path.chmod(0o755)
        self.addCleanup(path.unlink, missing_ok=True)
        return path

    def test_a_dead_machine_costs_only_its_own_row(self):
        table = self.lab("n1,dead", program=self.copy_of_program(), status=1)
        self.assert_state(table["dead"], "down", "0", "Connection refused")
        self.assert_state(table["n1"], "done", "4/4", "^$")
        self.assertEqual([file.name for file in self.results.glob("*.csv")], ["n1.csv"])
        self.assertTrue((self.results / "report" / "report.html").exists())

    def test_a_machine_that_never_answers_is_given_up(self):
        self.impatient_lab("mute,n1", {"mute": ("hung", "0"), "n1": ("done", "4/4")})

    def test_a_machine_that_never_reads_its_copy_holds_up_no_other(self):
        lab = self.begin("mute,n1", program=self.copy_of_program())
        self.assertIn("n1: done [4/4]\n", iter(lab.stderr.readline, ""))
        lab.terminate()
        self.assertEqual(self.end(lab, -signal.SIGTERM), {"mute": ("stopped", "0", ""), "n1": ("done", "4/4", "")})

    def test_a_lost_connection_keeps_the_rows_and_ends_the_run(self):
        self.close_gate("n1")
        lab = self.begin("n1")
        run = self.await_gate("n1")
        family = list(ancestors(run))
        self.assertIn(self.servers.processes[0].pid, [process for process, _ in family])
        os.kill(next(process for process, name in family if name.startswith("sshd")), signal.SIGKILL)
        self.assert_state(self.end(lab, 1)["n1"], "down", "2/4", "the connection was lost")
        until(lambda: not is_alive(run), "the run's end")

    def test_ctrl_c_ends_the_runs_and_keeps_the_rows(self):
        self.close_gate("n1", "n2")
        program = self.copy_of_program()
        lab = self.begin("n[1-2]", program=program)
        runs = [self.await_gate(name) for name in ("n1", "n2")]
        os.killpg(lab.pid, signal.SIGINT)
        self.assertEqual(self.end(lab, -signal.SIGINT), {"n1": ("stopped", "2/4", ""), "n2": ("stopped", "2/4", "")})
        until(lambda: not any(map(is_alive, runs)), "the runs' end")
        self.open_gate("n1")
        self.open_gate("n2")
        self.lab("n[1-2]", program=program)
        self.assertEqual([self.sizes("n1"), self.sizes("n2")], [SIZES, SIZES])

    def test_a_lab_that_is_killed_leaves_no_run_behind(self):
        self.close_gate("n1")
        lab = self.begin("n1")
        run = self.await_gate("n1")
        lab.kill()
        self.end(lab, -signal.SIGKILL)
        until(lambda: not is_alive(run), "the run's end")

    def test_the_program_is_copied_over_with_its_modules(self):
        modules = [self.folder / f"gemmlab-{name}.so" for name in ("openacc", "simulated")]
        for module in modules:
            module.write_bytes(os.urandom(1024))  # this sweep never loads it
        self.close_gate("n1")
        lab = self.begin("n1", program=self.copy_of_program())
        copy = Path(f"/proc/{self.await_gate('n1')}/exe").resolve()
        self.assertEqual(copy.parent.parent, self.servers.folder / "n1" / "tmp")
        self.assertEqual(copy.read_bytes(), Path(PROGRAM).read_bytes())
        for module in modules:
            self.assertEqual((copy.parent / module.name).read_bytes(), module.read_bytes())
        self.open_gate("n1")
        self.end(lab, 0)

    def test_a_machine_that_cannot_start_the_program_says_why(self):
        self.install("n1", "gemmlab", altered_program(b"\0GLIBC_2.3", b"\0GLIBC_9.9"))
        self.install("n2", "gemmlab", altered_program(b"\0libm.so.6", b"\0libq.so.6"))
        table = self.lab("n[1-3]", "--program", "gemmlab", status=1)
        self.assert_state(table["n1"], "failed", "0", r"too old for this build \(version `GLIBC_9.9.*oldest machine")
        self.assert_state(table["n2"], "failed", "0", r"lacks a library \(.*libq.so.6")
        self.assert_state(table["n3"], "failed", "0", "did not start there .*not found")

    def test_what_a_machine_left_out_is_in_its_row(self):
        sweep = ("--preset", "quick", "--type", "f32", "--size", "8", "--once", "--lang", "ru")
        for _ in range(2):
            self.assertRegex(self.lab("n1", sweep=sweep)["n1"][2], "^Пропускаем .*GPU")

    def test_only_what_a_machine_ought_to_run_is_work_left(self):
        self.lab("n1")
        for omitted, left in (
            ("cublas, acc-cublas: cuBLAS was not found", 1),
            ("the GPU variants: the driver supports CUDA 11.4, and this build needs 13", 1),
            ("the GPU variants: CUDA finds no GPU (system has unsupported display driver / cuda driver)", 1),
            ("one GPU: GPU 1 cannot be started", 1),
            ("the GPU variants: CUDA finds no GPU (no CUDA-capable device is detected)", 0),
            ("the GPU variants: there is no NVIDIA driver: install one if this machine has an NVIDIA GPU", 0),
            ("acc, acc-cublas: this build has no OpenACC", 0),
            ("clocks, throttling and energy: NVML was not found; it comes with the NVIDIA driver's utilities", 0),
        ):
            (self.results / "logs" / "n1.log").write_text(f"Leaving out {omitted}.\n")
            self.lab("n1", "--dry-run")
            self.assertIn(f"work to do: {left} of 1", self.stderr, omitted)

    def test_a_timed_out_point_can_be_measured_again_as_its_row_says(self):
        self.close_gate("n1")
        sweep = ("--preset", "quick", "--type", "f32", "--size", "9,10", "--variant", "gated", "--once", "--timeout=5")
        self.assert_state(self.lab("n1", sweep=sweep, status=1)["n1"], "done", "2/2", "delete its row from n1.csv")
        self.open_gate("n1")
        path = self.results / "n1.csv"
        path.write_bytes(b"".join(line for line in path.read_bytes().splitlines(True) if b",timeout," not in line))
        self.assertEqual(self.lab("n1", sweep=sweep), {"n1": ("done", "2/2", "")})

    def test_a_machine_with_a_full_disk_says_so(self):
        self.install("n1", "tar", b"""#!/bin/sh
            cat >/dev/null
            echo 'tar: gemmlab: Wrote only 512 of 10240 bytes'
            echo 'tar: order: Cannot write: No space left on device'
            echo 'tar: Exiting with failure status due to previous errors'
            exit 2""")
        self.assert_state(self.lab("n1", program=self.copy_of_program(), status=1)["n1"], "failed", "0",
                          r"No space left on device\): .*TMPDIR")

    def test_a_machine_in_use_is_waited_for(self):
        smi = self.install("n1", "nvidia-smi", b"#!/bin/sh\necho 3\necho 250\n")  # over any load of the real CPUs
        lab = self.begin("n1")
        self.assertIn("n1: busy: others are using it (GPU 250%, over --max-load)\n", iter(lab.stderr.readline, ""))
        self.assertEqual(self.launches("n1"), [])
        smi.unlink()
        self.assertEqual(self.end(lab, 0), {"n1": ("done", "4/4", "")})

    def test_a_machine_that_stays_in_use_is_given_up(self):
        with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as spinner:
            try:
                table = self.impatient_lab("n1", {"n1": ("busy", "0")}, "--max-load", 0)
            finally:
                spinner.kill()
        self.assertIn("others are using it (CPU ", table["n1"][2])
        self.assertEqual(self.launches("n1"), [])

    def test_a_full_disk_stops_the_lab_and_keeps_whole_rows(self):
        self.close_gate("n1")
        lab = self.begin("n1")
        self.await_gate("n1")
        limit = (self.results / "n1.csv").stat().st_size + 50
        resource.prlimit(lab.pid, resource.RLIMIT_FSIZE, (limit, limit))
        self.open_gate("n1")
        self.end(lab, 4)
        self.assertIn("free some space", self.stderr)
        self.assertEqual((self.results / "n1.csv").stat().st_size, limit - 50)

    def test_a_terminal_has_each_state_rewritten_in_place(self):
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", 24, 80, 0, 0))
        self.close_gate("n2")
        lab = self.begin("n[1-2]", stderr=theirs, env={"TERM": "xterm"})
        os.close(theirs)
        shown = b""
        while b"\033[2A\r\033[J\033[?7ln1: done [4/4]\r\nn2: running [2/4]\r\n" not in shown:
            shown = shown[-200:] + os.read(ours, 4096)
        lab.terminate()
        self.end(lab, -signal.SIGTERM)

    def test_a_dry_run_prints_the_commands_and_runs_none(self):
        self.lab("n[1-2],dead", "--dry-run", program=PROGRAM)
        command, comment = self.stdout.splitlines()
        self.assertEqual(shlex.split(command)[:5], ["clush", "-w", "dead,n1,n2", "--color=never", "--fanout=3"])
        self.assertNotIn("gated", command)
        self.assertIn("gemmlab run --lang=en --preset=quick --timeout=600 --once --type=f32 --variant=gated", comment)
        self.assertEqual((os.listdir(self.folder), os.listdir(self.gates)), ([], []))

    def test_a_bad_list_of_machines_is_refused(self):
        for nodes, message in (("n[1-", "cannot list the machines"), ("n[1-257]", "at most 256 machines"),
                               ("../n1", "does not name machines"), ("n1!n1", "does not name machines")):
            self.lab(nodes, "--dry-run", status=2)
            self.assertIn(message, self.stderr)


def run_side_by_side(parts):
    """The tests mostly wait, so several processes share them out, each with an sshd of its own."""
    names = [f"Ssh.{name}" for name in unittest.defaultTestLoader.getTestCaseNames(Ssh)]
    processes = [subprocess.Popen([sys.executable, __file__, *names[part::parts]]) for part in range(parts)]
    return any([process.wait() for process in processes])


if __name__ == "__main__":
    require("openssh-server openssh-client clustershell", "sshd", "ssh", "ssh-keygen", "clush", "nodeset")
    if len(sys.argv) == 1:
        sys.exit(run_side_by_side(4))
    unittest.main()
