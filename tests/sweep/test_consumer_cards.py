"""What `standard`, `list` and `info` make of cards that are far from an H100. The card is fake_card.c."""

import re
import unittest

from support import ProgramTest, read_rows

# An H100's f64 runs at half the rate of its f32, so a rate of 1/32 is a further 16 times slower.
H100 = "90 1 1 NVIDIA H100 80GB HBM3"
GTX_1650 = "75 30 480 NVIDIA GeForce GTX 1650"
SLOW_RTX = "86 30 480 NVIDIA GeForce RTX 3050 Laptop GPU"


class ConsumerCards(ProgramTest):
    def standard(self, card, *options):
        """The GPU's rows. `self.seconds` gets the time that the whole sweep would have taken."""
        path = self.folder / f"{len(list(self.folder.iterdir()))}.csv"
        self.last = self.gemmlab("run", "--out", path, *options, env={"FAKE_CARD": card})
        self.seconds = sum(map(float, re.findall(r"^seconds: (.*)", self.last.stderr, re.MULTILINE)))
        self.too_long = sum(row["reason"] == "max-time" for row in read_rows(path))
        return [row for row in read_rows(path) if row["device"] == "gpu"]

    def tensor_types(self, rows):
        return ({row["type"] for row in rows if row["unit"] in ("tensor", "split")},
                {row["type"] for row in rows if row["kind"] == "ceiling" and row["variant"] in ("tensor", "split")})

    def test_an_h100_loses_nothing(self):
        rows = self.standard(H100)
        self.assertEqual({row["status"] for row in rows}, {"ok"})
        self.assertEqual(self.tensor_types(rows), 2 * ({"f32", "f64", "i32", "f16", "bf16"},))
        self.assertGreater(self.seconds, 60)  # a real one takes 80

    def test_a_slow_card_drops_its_largest_points_and_says_so(self):
        for card in (GTX_1650, SLOW_RTX):
            rows = self.standard(card)
            self.assertLess(self.seconds, 180)
            dropped = [row for row in rows if row["reason"] == "max-time"]
            self.assertIn(f"Skipped: {self.too_long}. A higher --max-time", self.last.stderr)
            self.assertGreaterEqual(min(int(row["m"]) for row in dropped), 1024)
            self.assertNotIn("tuned", {row["variant"] for row in dropped if row["type"] == "f32"})  # the score's
            self.assertLess(max(float(row["median_ms"] or 0) for row in rows), 1000)
        self.assertNotIn("max-time", {row["reason"] for row in self.standard(SLOW_RTX, "--max-time", 60)})

    def test_standard_needs_a_small_part_of_4_gb(self):
        points = [row for row in self.standard(H100) if row["kind"] == "point"]
        self.assertLess(max(float(row["gbps"]) * float(row["median_ms"]) * 1e6 for row in points), 2**30)

    def test_no_row_claims_tensor_cores_that_the_card_lacks(self):
        rows = self.standard(GTX_1650)
        self.assertEqual(self.tensor_types(rows), (set(), set()))
        self.assertEqual({row["reason"] for row in rows if row["variant"] in ("tensor", "split", "cublas-tf32")},
                         {"unsupported"})
        self.assertEqual(self.last.stderr.count("GTX 1650 has no tensor cores for f16"), 1)
        self.assertEqual({row["unit"] for row in rows if (row["variant"], row["type"]) == ("cublas", "f16")}, {"fma"})
        self.assertEqual(self.tensor_types(self.standard(SLOW_RTX)), 2 * ({"f32", "i32", "f16", "bf16"},))

    def test_list_and_info_say_what_the_card_lacks(self):
        listed = self.gemmlab("list", env={"FAKE_CARD": SLOW_RTX}).stdout
        self.assertRegex(listed, r"(?s)tensor +gpu [^\n]*cores  \(not in f64: see \[(\d)\]\)\n"
                                 r".*\n\[\1\] NVIDIA GeForce RTX 3050 Laptop GPU has no tensor cores for f64\n")
        self.assertNotIn("not in", self.gemmlab("list", env={"FAKE_CARD": H100}).stdout)
        self.assertIn("Tensor cores: none\n", self.gemmlab("info", env={"FAKE_CARD": GTX_1650}).stdout)
        self.assertIn("Tensor cores: f32, i32, f16, bf16\n", self.gemmlab("info", env={"FAKE_CARD": SLOW_RTX}).stdout)


if __name__ == "__main__":
    unittest.main()
