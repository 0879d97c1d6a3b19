"""The man pages and the bash completion know every command and option that the program does."""

import re
import subprocess
import unittest
from pathlib import Path

from support import PROGRAM, ROOT, ProgramTest, environment

COMPLETE = """
    source "$1"; shift
    COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
    $(complete -p gemmlab | cut -d' ' -f3) "$1" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
    printf '%s\\n' "${COMPREPLY[@]}"
"""


class Manual(ProgramTest):
    def setUp(self):
        super().setUp()
        self.commands = self.gemmlab("?", status=2).stderr.strip().split("choose from ")[1].split(", ")
        self.assertLessEqual({"run", "report", "lab"}, set(self.commands))

    def options(self, command):
        return re.findall(r"^  (--\S+)", self.gemmlab(command, "--help").stdout, re.MULTILINE)

    def complete(self, *words):
        result = subprocess.run(["bash", "-c", COMPLETE, "bash", ROOT / "share" / "completion.bash", PROGRAM, *words],
                                cwd=self.folder, env=environment(LC_ALL="", LANG="ru_RU.UTF-8", LC_CTYPE="C"),
                                capture_output=True, text=True, check=True)
        self.assertEqual(result.stderr, "")
        return result.stdout.split("\n")[:-1] if result.stdout.strip() else []

    def test_the_version(self):
        version = re.search(r"version: '([\d.]+)'", (ROOT / "meson.build").read_text())[1]
        self.assertEqual(self.gemmlab("--version").stdout, f"gemmlab {version}\n")

    def test_every_command_has_examples_that_use_its_own_options(self):
        for command in self.commands:
            examples = self.gemmlab(command, "--help").stdout.split("Examples:\n")[1]
            self.assertRegex(examples, f"^  gemmlab {command}")
            used = re.findall(r" (--[\w-]+)", re.sub(r"--sbatch \S+", "", examples))
            self.assertLessEqual(set(used), set(self.options(command)))
            self.assertIn(examples.splitlines()[0], self.gemmlab("--help").stdout)

    def test_the_man_pages_have_every_option_under_its_command(self):
        for page, phrase in (("gemmlab.1", "show this help"), ("ru/gemmlab.1", "справк")):
            text = (Path(PROGRAM).parent / "share" / page).read_text(encoding="utf-8").replace("\\-", "-")
            self.assertNotRegex(text, "@[A-Z]+@")
            sections = {section.split()[0]: section for section in text.split('.SS "gemmlab ')[1:]}
            self.assertEqual(list(sections), self.commands)
            for command, section in sections.items():
                self.assertEqual(re.findall(r"\.TP\n\\fB(--[\w-]+)", section), self.options(command))
                self.assertIn(phrase, section)

    def test_commands_and_options_are_completed(self):
        self.assertEqual(self.complete(""), self.commands)
        self.assertEqual(self.complete("--lang", "ru", "rep"), ["report"])
        self.assertEqual(self.complete("--v"), ["--version"])
        for command in self.commands:
            self.assertEqual(self.complete(command, "--"), self.options(command))
        self.assertEqual(self.complete("run", "--once", "--dry"), ["--dry-run"])
        self.assertEqual(self.complete("nonsense", ""), [])

    def test_values_are_completed(self):
        for words, expected in (
            (["run", "--preset", ""], ["quick", "standard", "full"]),
            (["lab", "--op", "axpy,gemv"], ["axpy,gemv", "axpy,gemv-t"]),
            (["run", "--cache", "=", "w"], ["warm"]),
            (["run", "--memory", "="], ["pageable", "pinned"]),
            (["run", "--device", ""], ["all", "none"]),
            (["run", "--size", ""], []),
            (["report", "--baseline", "omp-"], ["omp-blocked", "omp-tuned"]),
            (["--lang", ""], ["en", "ru"]),
        ):
            self.assertEqual(self.complete(*words), expected, words)
        self.assertEqual(list(self.folder.iterdir()), [])

    def type_in(self, text):
        """The last word of the line, after a real bash has had the text and a Tab."""
        keys = f"source '{ROOT}/share/completion.bash'; last() {{ echo \"${{*: -1}}\"; }}\n"
        keys += f"{PROGRAM} {text}\t\x01last \n"
        return subprocess.run(["bash", "--norc", "-i"], input=keys, cwd=self.folder, start_new_session=True,
                              env=environment(HOME=str(self.folder), HISTFILE="", INPUTRC="/dev/null", TERM="dumb"),
                              capture_output=True, text=True, check=True).stdout.strip()

    def test_paths_are_completed_as_they_are_typed(self):
        (self.folder / "my study").mkdir()
        (self.folder / "my study" / "it's.csv").touch()
        (self.folder / "my run.csv").touch()
        for text, expected in (
            ("report --report my", "my study/"),
            (r"report --report my\ s", "my study/"),
            (r"run --resume my\ r", "my run.csv"),
            (r"run --resume=my\ r", "--resume=my run.csv"),
            ("compare 'my r", "my run.csv"),
            (r"compare my\ study/it\'", "my study/it's.csv"),
            (r"compare ~/my\ r", f"{self.folder}/my run.csv"),
            (r"run --size my\ r", "my r"),
        ):
            self.assertEqual(self.type_in(text), expected, text)


if __name__ == "__main__":
    unittest.main()
