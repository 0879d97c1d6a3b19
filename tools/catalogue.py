#!/usr/bin/env python3
"""Turn .po files into the sorted C table that tr() searches: catalogue.py OUTPUT FILE.po..."""

import ast
import json
import re
import sys
from pathlib import Path

LITERAL = r'"(?:[^"\\\n]|\\.)*"'
LITERALS = rf"(?:{LITERAL}\s*)+"


def join_literals(text: str) -> str:
    """The value of adjacent string literals, which C and .po files spell alike."""
    return "".join(ast.literal_eval(literal) for literal in re.findall(LITERAL, text))


def read(*files: str) -> "dict[str, str]":
    """Map English to its translation."""
    catalogue: "dict[str, str]" = {}
    for file in files:
        text = Path(file).read_text(encoding="utf-8")
        for entry in re.finditer(rf"^msgid ({LITERALS})msgstr ({LITERALS})", text, re.MULTILINE):
            english, translated = map(join_literals, entry.groups())
            if english and catalogue.setdefault(english, translated) != translated:
                sys.exit(f"{file}: {english!r} already has another translation")
    return catalogue


def main(output: str, *files: str) -> None:
    catalogue = read(*files)
    lines = ['#include "core/text.h"', "const Translation russian_catalogue[] = {"]
    for english in sorted(catalogue, key=str.encode):
        pair = (json.dumps(text, ensure_ascii=False) for text in (english, catalogue[english]))
        lines.append(f"{{{', '.join(pair)}}},")
    lines += ["{0}};", f"const size_t russian_catalogue_count = {len(catalogue)};", ""]
    Path(output).write_text("\n".join(lines), encoding="utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
