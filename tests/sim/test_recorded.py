"""The simulator gives the bits that an H100 gave. recorded.tsv has their digests, and the GPU suite compares afresh."""

import re
import unittest

from sim_support import BUILT, HERE, digests, outputs
from support import ROOT


class Recorded(unittest.TestCase):
    maxDiff = None

    def test_instructions_kernels_and_runtime_calls(self):
        recorded = dict(line.split("\t") for line in (HERE / "recorded.tsv").read_text().splitlines())
        self.assertEqual(digests(outputs("simulated")), recorded)

    def test_the_programs_use_every_instruction(self):
        ptx = b"".join((BUILT / f"{name}.o").read_bytes() for name in ("instructions", "kernels", "runtime"))
        opcodes = [word.split(".") for word in set(re.findall(r"[a-z][\w.]+", ptx.decode("latin-1")))]
        table = "".join(path.read_text() for path in (ROOT / "sim" / "instructions").glob("*.c"))
        names = re.findall(r'\{"([a-z][\w.]+)", (?:\{|\.)', table)
        self.assertGreater(len(names), 140)
        unused = {name for name in names
                  if not any(words[0] == name.split(".")[0]
                             and set(name.split(".")) <= set(words) for words in opcodes)}
        self.assertEqual(unused, {"mov.clock"})  # the linker's name for a `mov` from %clock


if __name__ == "__main__":
    unittest.main()
