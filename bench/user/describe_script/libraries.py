"""Imports NumPy and Numba for the other modules, or says how to install them."""

from __future__ import annotations

import re
import subprocess
import sys
from typing import NoReturn

from .answer import refuse

__all__ = ["cuda", "dispatcher", "np", "numba", "refuse_installation"]


def refuse_installation(reason: object) -> NoReturn:
    """The nvcc comes first among the words after `--`."""
    said = subprocess.run(
        [sys.argv[sys.argv.index("--") + 1], "--version"], capture_output=True, text=True, check=False
    )
    major, minor = max(
        (int(major), int(minor)) for major, minor in [*re.findall(r"V(\d+)\.(\d+)", said.stdout), (0, 0)]
    )
    suited = f"'numba-cuda[cu{major}]' 'cuda-toolkit=={major}.{minor}.*'" if major > 11 else "'numba-cuda[cu11]<0.18'"
    refuse("missing", reason, suited)


try:
    import numpy as np

    vars(np).setdefault("row_stack", np.vstack)  # NumPy 2.5 has dropped it, and numba-cuda 0.30 needs it
    import numba
    from numba import cuda
    from numba.cuda import dispatcher
except Exception as missing:  # a broken installation fails in many ways
    refuse_installation(missing)
