"""Runs the programs that are linked both to the simulator and to the real cudart, and reads what they print.

Run as a script on a machine with a GPU, it prints recorded.tsv anew.
"""

import hashlib
import json
import math
import struct
import subprocess
from pathlib import Path

from instruction_forms import FORMS
from support import PROGRAM

BUILT = Path(PROGRAM).parent / "tests" / "sim"
HERE = Path(__file__).resolve().parent
FAULTS = ["address", "misaligned", "trap", "stop at an assertion"]
APPROXIMATE = {form.name: form for form in FORMS if form.error}


def value_of(bits, kind):
    if kind == "bf16":
        return value_of(bits << 16, "f32")
    real, whole = {"f16": "eH", "f32": "fI", "tf32": "fI", "f64": "dQ"}[kind]
    return struct.unpack(real, struct.pack(whole, bits))[0]


def printed(program, where, *arguments):
    result = subprocess.run([BUILT / f"{program}_{where}", *arguments], capture_output=True, text=True, timeout=120)
    assert result.returncode == 0, f"{program}_{where}: {result.stderr}"
    return dict(line.rsplit(": ", 1) for line in result.stdout.splitlines() if ": " in line)


def without_payloads(text, kind):
    """PTX does not say which NaN an instruction gives."""
    if "f" not in kind or kind.endswith("x2"):
        return text
    return " ".join("nan" if math.isnan(value_of(int(word, 16), kind)) else word for word in text.split())


def outputs(where):
    """Every line of every program, by its name. `where` is "simulated" or "on_card"."""
    instructions = printed("instructions", where)
    lines = {form.name: without_payloads(instructions[form.name], form.result) for form in FORMS}
    for arguments in (["kernels"], ["runtime"], *(["runtime", fault] for fault in FAULTS)):
        lines.update(printed(arguments[0], where, *arguments[1:]))
    return lines


def digests(lines):
    return {name: hashlib.sha256(text.encode()).hexdigest()[:8] for name, text in lines.items()
            if name not in APPROXIMATE}


def simulate(points, module=Path(PROGRAM).parent / "gemmlab-simulated.so"):
    """A report for each (op, variant, type, size, block), or None where the variant does not take it."""
    words = [word for point in points for word in point]
    result = subprocess.run([BUILT / "simulate_variant", module, *words], capture_output=True, text=True, timeout=500)
    assert result.returncode == 0, result.stderr
    return dict(zip(points, map(json.loads, result.stdout.splitlines()), strict=True))


if __name__ == "__main__":
    for name, digest in digests(outputs("on_card")).items():
        print(f"{name}\t{digest}")
