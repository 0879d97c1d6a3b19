"""Every message in the source has a Russian translation that takes the same arguments, and none is left over."""

import re
import sys
import unittest

from support import ROOT

sys.path.insert(0, str(ROOT / "tools"))
import catalogue  # noqa: E402

# How messages are marked: the text that stands between a call's name and its literal.
ARGUMENT = r'(?:[^,";(]|\([^()";]*\)|\()+,\s*'
CALLS = [r"TR\(\s*", rf"trf?\({ARGUMENT}", rf"(?:say|print_line)\({ARGUMENT}",
         rf"(?:fail|error_set|tell_cause)\({ARGUMENT}{ARGUMENT}"]
MESSAGE = re.compile(rf"\b(?:{'|'.join(CALLS)})({catalogue.LITERALS})")
CONVERSION = re.compile(r"%(?:(\d+)\$)?[-+ #0]*[\d*]*(?:\.[\d*]+)?((?:hh|h|ll|l|z|L)?[a-zA-Z%])")


def arguments(text):
    found = [match.groups() for match in CONVERSION.finditer(text) if match.group(2) != "%"]
    return sorted({(int(position or index + 1), kind) for index, (position, kind) in enumerate(found)})


def messages():
    """Those with words in them: a format such as "%s: %s" needs no translation."""
    found = set()
    for folder in ("core", "bench", "report", "cpu", "kernels"):
        for path in (ROOT / folder).rglob("*"):
            if path.suffix in (".c", ".h", ".cu", ".cuh", ".def", ".inc"):
                code = re.sub(r"^\s*//.*", "", path.read_text(encoding="utf-8"), flags=re.MULTILINE)
                found |= {catalogue.join_literals(literals) for literals in MESSAGE.findall(code)}
    return {message for message in found if re.search("[a-zA-Z]", CONVERSION.sub("", message))}


class Catalogue(unittest.TestCase):
    maxDiff = None
    russian = catalogue.read(*(ROOT / "share" / "po" / "ru").glob("*.po"))

    def test_every_message_is_translated(self):
        self.assertEqual(sorted(message for message in messages() if not self.russian.get(message)), [])

    def test_no_translation_is_left_over(self):
        self.assertEqual(sorted(set(self.russian) - messages()), [])

    def test_translations_take_the_same_arguments(self):
        for english, russian in self.russian.items():
            self.assertEqual(arguments(russian), arguments(english), english)


if __name__ == "__main__":
    unittest.main()
