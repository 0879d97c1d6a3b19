#!/usr/bin/env python3
"""Tell Meson about a CUDA toolkit: cuda_toolkit.py NVCC ARCH...

Prints a line each for its version, its header folder, its library folder, the architectures chosen, and nvcc's
flags for them. nvcc itself is asked for everything, since toolkits are laid out in several ways.
"""

import re
import shlex
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

OLDEST_WE_SUPPORT = 60  # atomicAdd on doubles
SIMULATED = 80  # the simulator runs this architecture's PTX, which it can read only if it is not compressed

# With no GPU to ask, as on a cluster's login node. The PTX of these covers every later card.
LIKELY = [80, 90]


def run(*command: str) -> "subprocess.CompletedProcess[str]":
    return subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False)


def present_gpus() -> "list[int]":
    try:
        answer = run("nvidia-smi", "--query-gpu=compute_cap", "--format=csv,noheader").stdout
    except OSError:
        return []
    return sorted({int(major + minor) for major, minor in re.findall(r"^(\d+)\.(\d)$", answer, re.MULTILINE)})


def choose(wanted: "list[str]", known: "list[int]") -> "tuple[set[int], set[int]]":
    """The architectures to make machine code for, and those to keep PTX for."""
    if wanted == ["auto"]:
        # A card that is newer than the toolkit gets the toolkit's newest PTX.
        cards = present_gpus() or LIKELY
        wanted = [str(card) if card in known else f"{max(a for a in known if a < card)}-ptx"
                  for card in cards if card >= min(known)]
    machine_code: "set[int]" = set()
    ptx = {min(known), SIMULATED}
    for name in wanted:
        match = re.fullmatch(r"(?:sm_)?(\d+)\.?(\d)(-ptx)?", name.strip())
        if not match or int(match[1] + match[2]) not in known:
            sys.exit(f"gpu_archs has no '{name}' with this toolkit: choose auto, or from {', '.join(map(str, known))}")
        (ptx if match[3] else machine_code).add(int(match[1] + match[2]))
    return machine_code, ptx | set(sorted(machine_code)[-1:])


def find_folder(steps: str, flag: str, name: str, fallback: str) -> str:
    """The folder that holds `name`, among those that nvcc passes to its own tools with `flag`."""
    lines = re.findall(r"^#\$ (?:INCLUDES|LIBRARIES)=(.*)", steps, re.MULTILINE)
    folders = [word[len(flag):] for word in shlex.split(" ".join(lines)) if word.startswith(flag)]
    for folder in folders + [fallback]:
        if (Path(folder) / name).exists():
            return str(Path(folder).resolve())
    sys.exit(f"The CUDA toolkit has no {name}: install its runtime and cuBLAS development packages.")


def main(nvcc: str, *wanted: str) -> None:
    listed = re.findall(r"compute_(\d+)$", run(nvcc, "--list-gpu-arch").stdout, re.MULTILINE)
    known = sorted(arch for arch in map(int, listed) if arch >= OLDEST_WE_SUPPORT)
    version = re.search(r"release (\d+\.\d+)", run(nvcc, "--version").stdout)
    if not known or not version:
        sys.exit(f"{nvcc} is too old: install CUDA 12 or later.")
    machine_code, ptx = choose(list(wanted), known)

    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder) / "trial.cu"
        source.write_text("__global__ void trial() {}\n", encoding="utf-8")
        trial = run(nvcc, "-v", "-std=c++17", "-c", str(source), "-o", f"{source}.o")
    if trial.returncode != 0:
        complaint = "\n".join(line for line in trial.stdout.splitlines() if not line.startswith("#"))
        sys.exit(f"nvcc cannot compile: install g++, or name one that it accepts in NVCC_CCBIN.\n{complaint[:1000]}")

    print(version[1])
    print(find_folder(trial.stdout, "-I", "cublas_v2.h", "/usr/include"))
    print(find_folder(trial.stdout, "-L", "libcudart_static.a", f"/usr/lib/{sysconfig.get_config_var('MULTIARCH')}"))
    print(*(f"sm_{arch}" for arch in sorted(machine_code)), *(f"compute_{arch}" for arch in sorted(ptx)))
    print(*(f"-gencode=arch=compute_{arch},code=sm_{arch}" for arch in sorted(machine_code)),
          *(f"-gencode=arch=compute_{arch},code=compute_{arch}" for arch in sorted(ptx)), "-Xfatbin=-compress=false")


if __name__ == "__main__":
    main(*sys.argv[1:])
