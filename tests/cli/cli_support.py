"""What the command line's tests share. They hide any GPU, so that they mean the same on every machine."""

import os
from pathlib import Path

from support import PROGRAM

os.environ["CUDA_VISIBLE_DEVICES"] = ""
PLANTED = {"GEMMLAB_PLUGIN": str(Path(PROGRAM).parent / "tests" / "cli" / "libplant_cpu.so")}
SMALL = ("--type", "f32", "--size", "8", "--variant", "serial")
