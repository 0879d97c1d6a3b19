"""What `gemmlab lab` refuses. With an empty PATH, no test here can reach a machine."""

import os
import shlex
import unittest

from support import ProgramTest

REFUSED = [
    ("--results r", "name the machines"),
    ("--ssh a", "as in --results"),
    ("--ssh a --results ''", "as in --results"),
    ("--ssh a --slurm a --results r", "cannot go together"),
    ("--ssh a --ssh b --results r", "in one list"),
    ("--ssh a --sbatch --time=1 --results r", "cannot go together"),
    ("--slurm a --max-load 5 --results r", "cannot go together"),
    ("--ssh a --results r --wait 0", "more than 0"),
    ("--ssh a --results r --max-load much", "such as 5 or 0.5"),
    ("--ssh a --results r --program ''", "such as /opt/bin/gemmlab"),
    ("--ssh a --results r --out a.csv", "give their folder with --results"),
    ("--ssh a --results r --resume a.csv", "give their folder with --results"),
    ("--ssh a --results r --samples s.csv", "does not carry the files of --samples"),
    ("--ssh a --results r --kernel mine.cu", "does not carry the files of --kernel"),
    ("--ssh a --results r --size 0", "is not a size"),
    ("--ssh a --results r --variant 'serial;date'", "choose from serial"),
    ("--ssh a --results r --seed '$(date)'", "0 to 4294967295"),
    ("--ssh a --results r --preset huge", "choose from quick"),
    ("--slurm a --results r --sbatch", "needs a value"),
    *((f"--slurm a --results r --sbatch {shlex.quote(option)}", "one option as one word")
      for option in ("gpu", "", "--", "-p gpu", "--partition gpu")),
    *((f"--slurm a --results r --sbatch {option}", "one job on each machine")
      for option in ("--array=1-2", "--arr=1", "-N2", "--wrap=date", "--job-name=x", "--clusters=b", "--wait")),
    *((f"--slurm a --results r --sbatch {option}", "would spoil its times")
      for option in ("--oversubscribe", "--overs", "-s", "-vs", "--exclusive=user", "--exclus=mcs")),
    *((f"--slurm a --results r --sbatch {option}", "repeat the command") for option in ("--requeue", "--req")),
    *((f"{engine}={shlex.quote(nodes)} --results r", "does not name machines")
      for engine in ("--ssh", "--slurm") for nodes in ("", "a;b", "a b", "$(b)", "@`b`", "-ob", "a\nb", "a'b")),
]


class Usage(ProgramTest):
    def lab(self, options, status):
        return self.gemmlab("lab", *shlex.split(options), status=status, env={"PATH": str(self.folder)}).stderr

    def test_bad_options_are_refused_before_any_work(self):
        for options, message in REFUSED:
            with self.subTest(options):
                self.assertIn(message, self.lab(options, 2))
                self.assertEqual(os.listdir(self.folder), [])

    def test_a_missing_engine_is_named_with_the_way_to_get_it(self):
        self.assertIn("clush was not found: install the package clustershell", self.lab("--ssh a --results r", 3))
        self.assertIn("sbatch was not found: run this on the cluster's login node",
                      self.lab("--slurm a --results r --sbatch --wait-all-nodes=1 --sbatch -pshort "
                               "--sbatch --exclusive --sbatch --exclude=b --sbatch --reservation=c", 3))


if __name__ == "__main__":
    unittest.main()
