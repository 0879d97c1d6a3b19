"""A CPU row says which instructions it ran on, and a run warns if OpenBLAS is kept from the widest."""

import unittest
from pathlib import Path

from support import ProgramTest

FEATURES = set(Path("/proc/cpuinfo").read_text().split())
WIDEST = "portable" if not {"avx2", "fma"} <= FEATURES else "AVX-512" if "avx512f" in FEATURES else "AVX2"


class Paths(ProgramTest):
    def test_omp_tuned_names_its_instruction_set(self):
        rows = self.sweep("--type", "f32", "--size", 8, "--variant", "omp,omp-tuned", "--once")
        self.assertEqual([row["library"] for row in rows], ["", f"built-in {WIDEST}"])

    def test_openblas_held_to_narrower_instructions(self):
        if WIDEST == "portable" or "Library: OpenBLAS" not in self.gemmlab("info").stdout:
            self.skipTest("it needs OpenBLAS, and a CPU with AVX2")
        for core, held in [("Nehalem", True), ("Haswell", WIDEST == "AVX-512"), ("", False)]:
            with self.subTest(core):
                row, = self.sweep("--type", "f32", "--size", 8, "--variant", "openblas", "--once",
                                  env={"OPENBLAS_CORETYPE": core})
                self.assertEqual(row["library"].endswith(f"{core}, held below {WIDEST}"), held, row["library"])
                self.assertEqual(f"keeps OpenBLAS from this CPU's {WIDEST}" in self.last.stderr, held)

    def test_a_refusal_offers_only_the_operations_own_types(self):
        refusal = self.gemmlab("run", "--op", "gemv", "--type", "i32", "--variant", "omp-tuned", status=2).stderr
        self.assertIn("in gemv, omp-tuned takes only f32, f64:", refusal)


if __name__ == "__main__":
    unittest.main()
