"""Which OpenBLAS is loaded where there are two, as on Fedora."""

import subprocess
import unittest
from pathlib import Path

from support import ProgramTest

SOURCE = Path(__file__).with_name("fake_openblas.c")


class OpenBlas(ProgramTest):
    def loaded(self, **parallel):
        for name, value in parallel.items():
            subprocess.run(["cc", "-shared", "-fPIC", f"-DPARALLEL={value}", SOURCE,
                            "-o", self.folder / f"{name}.so.0"], check=True)
        return self.gemmlab("info", env={"LD_LIBRARY_PATH": str(self.folder)}).stdout

    def test_the_threaded_one_takes_the_place_of_a_serial_one(self):
        self.assertIn("OpenBLAS threaded", self.loaded(libopenblas=0, libopenblasp=1))

    def test_the_usual_name_comes_first_if_it_is_threaded(self):
        self.assertIn("OpenBLAS threaded", self.loaded(libopenblas=1, libopenblasp=0))


if __name__ == "__main__":
    unittest.main()
