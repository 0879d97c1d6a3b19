"""`gemmlab lab --slurm`, against slurmctld and three slurmd."""

import os
import resource
import shlex
import shutil
import signal
import subprocess
import unittest

from lab_support import SIZES, EitherEngine, LabTest, altered_program
from servers import loopback_prefix, require, start_cluster, until
from support import PROGRAM, environment

OTHER_NAME = "gemmlab-000000000000"

# Its first call waits to be told to answer, though for less long than the lab would wait.
SLOW_TOOL = """#!/bin/sh
if mkdir "{folder}/asked" 2>/dev/null; then
    for _ in $(seq 600); do [ -e "{folder}/answer" ] || sleep 0.1; done
    touch "{folder}/answered"
fi
exec "{real}" "$@"
"""


class Slurm(EitherEngine, LabTest):
    engine = ("--slurm",)
    no_gpus = ("--sbatch", "--gres=none")

    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.env.update(start_cluster(cls.servers, ("n1", "n2", "n3"), PREFIX))

    def tearDown(self):
        self.slurm("scancel", f"--name={OTHER_NAME}")
        for lab in self.labs:  # one that a failed test left running would keep its jobs
            if lab.poll() is None:
                lab.terminate()
        until(lambda: not self.queue(), "an empty queue")

    def slurm(self, *command):
        return subprocess.check_output(command, env=environment(**self.env), text=True).strip()

    def queue(self, *options):
        return self.slurm("squeue", "--noheader", "--format=%i", *options).split()

    def other_job(self, node):
        """One of the same user's, with a name that looks like a lab's."""
        job = self.slurm("sbatch", "--parsable", f"--nodelist={node}", f"--job-name={OTHER_NAME}",
                         "--output=/dev/null", "--wrap=sleep 600")
        until(lambda: job in self.queue("--states=running"), "the other job's start")
        return job

    def test_a_job_has_its_machine_to_itself_and_the_users_options(self):
        self.close_gate("n2")
        lab = self.begin("n2", "--sbatch", "--partition=other", "--sbatch=--time=7", "--sbatch", "--account=course",
                         "--sbatch", "--comment=a b;$(c)", env={"SQUEUE_PARTITION": "main"})
        self.await_gate("n2")
        job = self.slurm("scontrol", "show", "job", *self.queue())
        for fact in ("Partition=other", "TimeLimit=00:07:00", "Account=course", "Comment=a b;$(c)", "OverSubscribe=NO",
                     " NodeList=n2", "NumCPUs=2", "Requeue=0"):
            self.assertIn(fact, job)
        self.assertRegex(job, "TresPerNode=gres.gpu:1")
        self.open_gate("n2")
        self.end(lab, 0)

    def test_dead_and_unknown_machines_cost_only_their_own_rows(self):
        table = self.lab("dead[1-2],n1,absent", status=1)
        for name in ("dead1", "dead2"):
            self.assert_state(table[name], "down", "0", r"Slurm lists it as \w+\*")
        self.assert_state(table["absent"], "failed", "0", "Invalid node name")
        self.assert_state(table["n1"], "done", "4/4", "^$")

    def test_a_machine_drained_while_its_job_waits_is_down(self):
        other = self.other_job("n3")
        lab = self.begin("n3")
        until(lambda: self.queue("--states=pending"), "the lab's job")
        self.slurm("scontrol", "update", "NodeName=n3", "State=DRAIN", "Reason=new fan")
        self.addCleanup(self.slurm, "scontrol", "update", "NodeName=n3", "State=RESUME")
        self.assert_state(self.end(lab, 1)["n3"], "down", "0", r"draining \(new fan\)")
        self.assertEqual(self.queue(), [other])

    def test_a_busy_machine_is_given_up_and_tried_again_later(self):
        other = self.other_job("n2")
        table = self.impatient_lab("n[1-2]", {"n1": ("done", "4/4"), "n2": ("busy", "0")})
        self.assertRegex(table["n2"][2], r"job \d+ is in the queue \(.+\); waited")
        self.assertEqual(self.queue(), [other])
        self.slurm("scancel", other)
        self.lab("n[1-2]")
        self.assertEqual(self.sizes("n2"), SIZES)

    def test_a_job_cancelled_half_way_keeps_its_rows(self):
        self.close_gate("n1")
        lab = self.begin("n1")
        self.await_gate("n1")
        self.slurm("scancel", *self.queue())
        self.assert_state(self.end(lab, 1)["n1"], "failed", "2/4", r"job \d+ ended as CANCELLED")

    def test_ctrl_c_cancels_its_own_jobs_and_no_others(self):
        other = self.other_job("n2")
        self.close_gate("n1")
        lab = self.begin("n[1-2]", env={"SCANCEL_PARTITION": "other"})
        self.await_gate("n1")
        until(lambda: len(self.queue()) == 3, "both jobs")
        os.killpg(lab.pid, signal.SIGINT)
        self.assertEqual(self.end(lab, -signal.SIGINT), {"n1": ("stopped", "2/4", ""), "n2": ("stopped", "0", "")})
        self.assertEqual(self.queue("--states=pending,running"), [other])

    def test_sigquit_cancels_the_jobs_too(self):
        self.close_gate("n1")
        lab = self.begin("n1", preexec_fn=lambda: signal.signal(signal.SIGQUIT, signal.SIG_DFL))
        resource.prlimit(lab.pid, resource.RLIMIT_CORE, (0, 0))
        self.await_gate("n1")
        lab.send_signal(signal.SIGQUIT)
        self.assertEqual(self.end(lab, -signal.SIGQUIT), {"n1": ("stopped", "2/4", "")})
        self.assertEqual(self.queue("--states=pending,running"), [])

    def test_the_next_lab_cancels_the_jobs_of_a_killed_one_and_no_others(self):
        other = self.other_job("n2")
        self.close_gate("n1")
        lab = self.begin("n1")
        self.await_gate("n1")
        jobs, original = set(self.queue()), self.results
        self.lab("n3", status=2)
        self.results = shutil.copytree(original, self.folder / "copy")
        self.lab("n3")
        self.assertEqual(set(self.queue("--states=running")), jobs)

        lab.kill()
        self.end(lab, -signal.SIGKILL)
        self.results = original
        self.lab("n3")
        self.assertIn("Cancelling the jobs that an earlier lab left", self.stderr)
        self.assertEqual(self.queue("--states=pending,running"), [other])
        self.assertEqual(list(self.results.glob("logs/*.jobs")), [])

    def test_ctrl_c_is_answered_while_the_controller_is_slow(self):
        for slow in ("sinfo", "squeue", "sbatch"):
            with self.subTest(slow):
                tools = self.folder / slow
                tools.mkdir()
                (tools / slow).write_text(SLOW_TOOL.format(folder=tools, real=shutil.which(slow)))
                (tools / slow).chmod(0o755)
                self.close_gate("n1")
                lab = self.begin("n1", env={"PATH": f"{tools}:{os.environ['PATH']}"})
                until((tools / "asked").exists, f"the call of {slow}")
                os.killpg(lab.pid, signal.SIGINT)
                self.assertTrue(any("Cancelling this lab's jobs" in line for line in iter(lab.stderr.readline, "")))
                (tools / "answer").touch()
                self.assertEqual(self.end(lab, -signal.SIGINT)["n1"][0], "stopped")
                self.assertEqual((tools / "answered").exists(), slow == "sbatch")
                self.assertEqual(self.queue("--states=pending,running"), [])

    def test_a_machine_that_cannot_start_the_program_says_why(self):
        program = self.folder / "gemmlab"
        table = self.lab("n1", "--program", program, status=1)
        self.assert_state(table["n1"], "failed", "0", "cannot start gemmlab .*--program")
        program.write_bytes(altered_program(b"\0GLIBC_2.3", b"\0GLIBC_9.9"))
        program.chmod(0o755)
        self.assert_state(self.lab("n1", "--program", program, status=1)["n1"], "failed", "0", "too old for this build")

    def test_a_machine_that_cannot_see_the_folder_says_so(self):
        other = self.other_job("n1")
        lab = self.begin("n1")
        until(lambda: self.queue("--states=pending"), "the lab's job")
        (self.results / "logs").rename(self.results / "unseen")
        self.slurm("scancel", other)
        self.assert_state(self.end(lab, 1)["n1"], "failed", "0", "must share the results folder")

    def test_sbatchs_refusal_is_the_cause(self):
        table = self.lab("n1", "--sbatch=--partition=none", status=1)
        self.assert_state(table["n1"], "failed", "0", "nvalid partition")

    def test_a_dry_run_prints_the_commands_and_runs_none(self):
        self.lab("n[1-2]", "--dry-run", "--sbatch", "--comment=it's")
        first, second = map(shlex.split, self.stdout.splitlines())
        self.assertLessEqual({"--exclusive", "--gres=gpu:1", "--mem=0", "--comment=it's", "--nodelist=n1", PROGRAM,
                              str(self.results / "n1.csv"), "--size=8:11:+1"}, set(first))
        self.assertIn("--nodelist=n2", second)
        self.assertEqual((os.listdir(self.folder), self.queue()), ([], []))
        for options, gres in ((["--device", "none"], []), (["--device", "2"], ["--gres=gpu:3"]),
                              (["--sbatch", "--gres=gpu:a100:2"], ["--gres=gpu:a100:2"])):
            self.lab("n1", "--dry-run", *options)
            self.assertEqual([word for word in shlex.split(self.stdout) if "gres" in word], gres)


if __name__ == "__main__":
    require("slurmctld slurmd slurm-client munge", "slurmctld", "slurmd", "sbatch", "munged")
    PREFIX = loopback_prefix()
    unittest.main()
