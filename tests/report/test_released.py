"""Results files that earlier releases wrote open whole, and keep their scores."""

import unittest
from pathlib import Path

from report_support import ReportTest
from support import read_rows

H100 = Path(__file__).resolve().parent / "released" / "h100-0.1.csv"


class Released(ReportTest):
    def test_every_point_is_read(self):
        points = sum(row["kind"] == "point" for row in read_rows(H100))
        self.assertIn(f"Points: {points} (verified: {points})", self.study(H100))

    def test_its_scores_stay(self):
        other = self.folder / "other.csv"
        other.write_text(H100.read_text().replace(",h100,", ",other,").replace("GPU-", "GPU-0"))
        said = self.gemmlab("compare", H100, other).stdout
        self.assertRegex(said, r"(?m)^h100 +NVIDIA H100 80GB HBM3 +2600 +769 .* 48\.0$")


if __name__ == "__main__":
    unittest.main()
