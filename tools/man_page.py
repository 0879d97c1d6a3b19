#!/usr/bin/env python3
"""Fill in a man page from the program's --help: man_page.py PROGRAM TEMPLATE OUTPUT LANGUAGE"""

import re
import subprocess
import sys
from pathlib import Path

# A line of options: the name, its value after a single space if it takes one, and what it means.
OPTION = re.compile(r"  (--\S+)(?: (\S+))? +(.+)")


def escape(text: str) -> str:
    """Text as roff, with `code` in bold."""
    text = text.replace("\\", r"\e").replace("-", r"\-").replace("'", r"\(aq")
    text = re.sub("`([^`]*)`", r"\\fB\1\\fR", text)
    return r"\&" + text if text.startswith(".") else text


def option_lines(line: str) -> "list[str]":
    match = OPTION.fullmatch(line)
    if not match:
        return [".PP", escape(line.strip())]
    name, value, meaning = match.groups()
    return [".TP", rf"\fB{escape(name)}\fR" + (rf" \fI{escape(value)}\fR" if value else ""), escape(meaning)]


def command_section(help_text: str) -> "list[str]":
    usage, *middle, examples = help_text.strip().split("\n\n")
    heading, *commands = examples.splitlines()
    lines = [f'.SS "{escape(usage[usage.index("gemmlab"):])}"', escape(middle[0])]
    for line in "\n".join(middle[1:]).splitlines():
        lines += option_lines(line)
    return [*lines, ".PP", escape(heading), ".IP", ".nf", *(escape(command.strip()) for command in commands), ".fi"]


def main(program: str, template: str, output: str, language: str) -> None:
    def ask(*words: str) -> str:
        return subprocess.check_output([str(Path(program).resolve()), "--lang", language, *words], encoding="utf-8")

    names = [line.split()[0] for line in ask("--help").split("\n\n")[1].splitlines()]
    sections = [line for name in names for line in command_section(ask(name, "--help"))]
    page = Path(template).read_text(encoding="utf-8")
    page = page.replace("@VERSION@", ask("--version").strip()).replace("@COMMANDS@", "\n".join(sections))
    Path(output).write_text(page, encoding="utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
