"""The simulator and the card give the same bits, or for an approximate instruction, values within its stated error."""

import math
import sys
import unittest

from gpu_support import main
from support import ROOT

sys.path.insert(0, str(ROOT / "tests" / "sim"))
from instruction_forms import operands  # noqa: E402
from sim_support import APPROXIMATE, outputs, value_of  # noqa: E402


def values(text, kind):
    return [math.nan if word == "nan" else value_of(int(word, 16), kind) for word in text.split()]


class Simulator(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.simulated, cls.on_card = outputs("simulated"), outputs("on_card")

    def test_exact_results(self):
        self.assertEqual(self.simulated.keys(), self.on_card.keys())
        differing = [name for name, text in self.on_card.items()
                     if name not in APPROXIMATE and text != self.simulated[name]]
        self.assertEqual(differing, [])

    def test_approximate_results(self):
        beyond = {}
        for name, form in APPROXIMATE.items():
            pairs = zip(values(self.simulated[name], form.result), values(self.on_card[name], form.result))
            for thread, (ours, theirs) in enumerate(pairs):
                a, b = [*(value_of(bits, form.result) for bits in operands(form, thread)), 0][:2]
                close = math.isclose(ours, theirs, rel_tol=form.error.relative, abs_tol=form.error.absolute)
                if form.error.holds(a, b) and not close and not (math.isnan(ours) and math.isnan(theirs)):
                    beyond[name, a, b] = ours, theirs
        self.assertEqual(beyond, {})


if __name__ == "__main__":
    main()
