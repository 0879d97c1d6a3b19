#!/usr/bin/env python3
"""Find the CUDA toolkit that suits this machine, for Meson and ./bootstrap: cuda_toolkit.py [--for-check] ARCH...

Prints lines of NAME=VALUE, with tabs between the items of a list. Those that do not apply are left out.

    wanted        is there if the machine has a driver or an nvcc
    nvcc, flags   a compiler that works, and what it needs to; `gemmlab check` uses it
    bundled       its toolkit's folder, if that is the one in .venv
    version, headers, libraries, nvtx, cub, archs, arch_flags, wgmma, wgmma_flags
                  are there if it can build the GPU variants too
    warning       names the cards that such a build leaves out, or says why it could not ask for them
    cause         says why each toolkit that was found cannot build them
    wheels, size  what pip should get to mend that; with --for-check, a compiler alone is worth getting
    advice        what the user should install or mend, where no wheels suit

It runs on Python 3.6, which RHEL 8 has.
"""

import ctypes
import itertools
import os
import re
import shlex
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path
from typing import Dict, Iterable, List, NamedTuple, Optional, Set, Tuple

Version = Tuple[int, int]
Facts = Dict[str, str]

ROOT = Path(__file__).resolve().parent.parent
BUNDLED = ROOT / ".venv" / "cuda"

OLDEST_TOOLKIT = (11, 5)
OLDEST_CARD = 60  # atomicAdd on doubles
WGMMA_FROM = (12, 0)
SIMULATED = 80  # the simulator runs this architecture's PTX, which it can read only if it is not compressed

# With no GPU to ask, as on a cluster's login node. The PTX of these covers every later card.
LIKELY = [80, 90]

# PyPI has nvcc only from CUDA 13, whose oldest card is 7.5. Its first release runs on every driver of that series, and
# on later cards through PTX.
WHEELS_VERSION = (13, 0)
WHEELS_OLDEST_CARD = 75
COMPILER_WHEELS = {"wheels": "cuda-toolkit[nvcc,cudart,cccl]==13.0.*", "size": "110 MB to download, 270 MB on disk"}
ALL_WHEELS = {"wheels": "cuda-toolkit[nvcc,cudart,cccl,cublas,nvtx]==13.0.*",
              "size": "620 MB to download, 1.2 GB on disk"}


class Machine(NamedTuple):
    driver: Optional[Version]  # the newest CUDA that it runs
    cards: List[int]  # their compute capabilities: 86 for 8.6
    fault: str = ""  # why the driver did not start, and so has named no card


class Compiler(NamedTuple):
    nvcc: str
    version: Version
    flags: List[str]
    has_cub: bool
    steps: str  # what `nvcc -v` printed


class Unusable(Exception):
    """Why a toolkit cannot be used, as the words that follow its nvcc's path."""


def run(*command: str) -> "subprocess.CompletedProcess[str]":
    return subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8",
                          errors="replace", env={**os.environ, "LC_ALL": "C"}, check=False)


def dotted(version: Version) -> str:
    return f"{version[0]}.{version[1]}"


def capabilities(cards: Iterable[int]) -> str:
    return " and ".join(dotted(divmod(card, 10)) for card in cards)


def describe_fault(driver: ctypes.CDLL, status: int) -> str:
    text = ctypes.c_char_p()
    driver.cuGetErrorString(status, ctypes.byref(text))
    return (f"the NVIDIA driver does not start (error {status}: {(text.value or b'unknown').decode()}), so its cards "
            "are not known: check nvidia-smi, or reboot after a driver's update, and run ./bootstrap again")


def this_machine() -> Machine:
    """The driver itself is asked, since an older nvidia-smi does not know compute capabilities."""
    major_attribute, minor_attribute, no_device = 75, 76, 100
    os.environ.pop("CUDA_VISIBLE_DEVICES", None)  # a build is for all of the machine's cards
    try:
        driver = ctypes.CDLL("libcuda.so.1")
    except OSError:
        return Machine(None, [])

    def ask(function: str, *arguments: int) -> int:
        answer = ctypes.c_int()
        return answer.value if getattr(driver, function)(ctypes.byref(answer), *arguments) == 0 else 0

    number = ask("cuDriverGetVersion")
    if not number:  # the toolkit's stub library
        return Machine(None, [])
    version = (number // 1000, number % 1000 // 10)
    status = driver.cuInit(0)
    if status != 0:
        return Machine(version, [], "" if status == no_device else describe_fault(driver, status))
    devices = [ask("cuDeviceGet", index) for index in range(ask("cuDeviceGetCount"))]
    cards = {10 * ask("cuDeviceGetAttribute", major_attribute, device) +
             ask("cuDeviceGetAttribute", minor_attribute, device) for device in devices}
    return Machine(version, sorted(cards))


def candidates() -> List[str]:
    homes = [os.environ.get("CUDA_HOME"), os.environ.get("CUDA_PATH"), str(BUNDLED), "/usr/local/cuda", "/opt/cuda"]
    names = [os.environ.get("CUDACXX") or "nvcc", "nvcc"] + [f"{home}/bin/nvcc" for home in homes if home]
    found: Dict[str, str] = {}
    for path in (shutil.which(name) for name in names):
        if path:
            found.setdefault(os.path.realpath(path), os.path.abspath(path))
    return list(found.values())


def host_compiler_choices(nvcc: str) -> List[List[str]]:
    """nvcc's own or the user's, conda's beside it, each other g++ from the newest, and last the usual one regardless.

    The user's flags are repeated, so that they still hold in a shell that lacks the variables.
    """
    named = os.environ.get("NVCC_CCBIN")
    own = shlex.split(os.environ.get("NVCC_PREPEND_FLAGS", "")) + ([f"-ccbin={named}"] if named else [])
    paths = [*Path(nvcc).parent.glob("*-conda-*-g++"), *(shutil.which(f"g++-{n}") for n in range(30, 6, -1))]
    others = [[f"-ccbin={path}"] for path in paths if path]
    return [own, *others, [f"-ccbin={shutil.which('g++') or 'g++'}", "-allow-unsupported-compiler"]]


def kernels_headers() -> List[str]:
    texts = (path.read_text(encoding="utf-8") for path in (ROOT / "kernels").rglob("*.cu*"))
    return sorted({name for text in texts for name in re.findall(r"^#include <(.+)>", text, re.MULTILINE)})


def compile_trial(nvcc: str, flags: List[str], headers: List[str]) -> "subprocess.CompletedProcess[str]":
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder) / "trial.cu"
        source.write_text("".join(f"#include <{name}>\n" for name in headers) + "__global__ void trial() {}\n")
        return run(nvcc, *flags, "-v", "-w", "-std=c++17", f"-arch=sm_{SIMULATED}", f"-I{ROOT}/tools/include", "-c",
                   str(source), "-o", f"{source}.o")


def explain_failure(said: str) -> str:
    newest = re.search(r"gcc versions later than (\d+)", said)
    if newest:
        return (f"needs g++ {newest[1]} or older: install one as g++-{newest[1]}, "
                "or name it with NVCC_PREPEND_FLAGS=-ccbin=PATH")
    lines = [line.strip() for line in said.splitlines() if line.strip() and not line.startswith("#")] or ["no output"]
    complaint = next((line for line in lines if re.search("error|fatal", line, re.IGNORECASE)), lines[0])[:300]
    fix = "install g++" if not shutil.which("g++") else "install a toolkit that suits this system"
    return f"cannot compile ({complaint}): {fix}"


def try_compiler(nvcc: str) -> Compiler:
    try:
        release = re.search(r"release (\d+)\.(\d+)", run(nvcc, "--version").stdout)
    except OSError:
        release = None
    if not release:
        raise Unusable("does not start: install it again")
    version = (int(release[1]), int(release[2]))
    if version < OLDEST_TOOLKIT:
        raise Unusable(f"is CUDA {dotted(version)}: install {dotted(OLDEST_TOOLKIT)} or later")
    # CUDA 11.5 cannot read GCC 11's <functional>, which CUB and many users' files include. Such a pair is the second
    # choice, as is a toolkit without CUB.
    every = kernels_headers() + ["functional"]
    needed = [name for name in every if not re.match("cub/|functional", name)]
    failures = []
    for headers, flags in itertools.product([every, needed], host_compiler_choices(nvcc)):
        trial = compile_trial(nvcc, flags, headers)
        if trial.returncode == 0:
            return Compiler(nvcc, version, flags, headers == every, trial.stdout)
        failures.append(trial.stdout)
    raise Unusable(explain_failure(failures[len(failures) // 2]))


def archs_for(machine: Machine, version: Version, known: List[int]) -> List[str]:
    """What `auto` stands for. A card that is newer than the toolkit gets the toolkit's newest PTX."""
    if machine.driver and machine.driver[0] < version[0]:
        raise Unusable(f"is CUDA {dotted(version)}, and the driver runs only up to {dotted(machine.driver)}")
    if machine.cards and max(machine.cards) < OLDEST_CARD:
        raise Unusable(f"is not used, since the GPU has compute capability {capabilities(machine.cards)}")
    if machine.cards and max(machine.cards) < min(known):
        raise Unusable(f"is CUDA {dotted(version)}, and has no code for compute capability "
                       f"{capabilities(machine.cards)}")
    return [str(card) if card in known else f"{max(arch for arch in known if arch < card)}-ptx"
            for card in machine.cards or LIKELY if card >= min(known)]


def parse_archs(names: List[str], known: List[int]) -> Tuple[List[int], List[int]]:
    """The architectures to make machine code for, and those to keep PTX for."""
    machine_code: Set[int] = set()
    ptx = {min(known), SIMULATED}
    for name in names:
        match = re.fullmatch(r"(?:sm_)?(\d+)\.?(\d)(-ptx)?", name.strip())
        if not match or int(match[1] + match[2]) not in known:
            raise Unusable(f"has no '{name}': set gpu_archs to auto, or choose from {', '.join(map(str, known))}")
        (ptx if match[3] else machine_code).add(int(match[1] + match[2]))
    return sorted(machine_code), sorted(ptx | set(sorted(machine_code)[-1:]))


def warn_of_cards(machine: Machine, version: Version, known: List[int]) -> str:
    dropped = [card for card in machine.cards if card < min(known)]
    if not dropped:
        return machine.fault
    return (f"CUDA {dotted(version)} has no code for compute capability {capabilities(dropped)}, so such a card is "
            f"left out: {advise(Machine(machine.driver, dropped))}")


def arch_facts(machine: Machine, version: Version, known: List[int], wanted: List[str]) -> Facts:
    automatic = wanted == ["auto"]
    machine_code, ptx = parse_archs(archs_for(machine, version, known) if automatic else wanted, known)
    flags = "\t".join([f"-gencode=arch=compute_{arch},code=sm_{arch}" for arch in machine_code] +
                      [f"-gencode=arch=compute_{arch},code=compute_{arch}" for arch in ptx] +
                      ["-Xfatbin=-compress=false"])
    return {
        "archs": "\t".join([f"sm_{arch}" for arch in machine_code] + [f"compute_{arch}" for arch in ptx]),
        "arch_flags": flags,
        # Hopper's wgmma is only in the target sm_90a, which runs on the same cards as sm_90.
        "wgmma_flags": flags.replace("90,code=sm_90", "90a,code=sm_90a") if version >= WGMMA_FROM else flags,
        "wgmma": "yes" if version >= WGMMA_FROM else "",
        "warning": warn_of_cards(machine, version, known) if automatic else "",
    }


def is_bundled(compiler: Compiler) -> bool:
    return Path(compiler.nvcc).resolve() == (BUNDLED / "bin" / "nvcc").resolve()


def find_folder(compiler: Compiler, flag: str, name: str) -> Path:
    """The folder that holds `name`: one that nvcc passes to its own tools with `flag`, or else the system's."""
    lines = re.findall(r"^#\$ (?:INCLUDES|LIBRARIES)=(.*)", compiler.steps, re.MULTILINE)
    folders = [word[len(flag):] for word in shlex.split(" ".join(lines)) if word.startswith(flag)]
    # The wheels' nvcc looks in lib64, and their libraries are in lib.
    folders += [f"{top}/lib" for top in re.findall(r"^#\$ TOP=(.*)", compiler.steps, re.MULTILINE)] or [
        "/usr/include", f"/usr/lib/{sysconfig.get_config_var('MULTIARCH')}"]
    for folder in map(Path, folders):
        if (folder / name).exists():
            return folder.resolve()
    if is_bundled(compiler):
        raise Unusable("is the compiler alone, for `check`: ./bootstrap adds cuBLAS where the driver and card suit it")
    raise Unusable(f"has no {name}: install its toolkit's runtime and cuBLAS development packages")


def build_facts(compiler: Compiler, machine: Machine, wanted: List[str]) -> Facts:
    listed = re.findall(r"compute_(\d+)$", run(compiler.nvcc, "--list-gpu-arch").stdout, re.MULTILINE)
    known = sorted(arch for arch in map(int, listed) if arch >= OLDEST_CARD)
    archs = arch_facts(machine, compiler.version, known, wanted)
    headers = [find_folder(compiler, "-I", name) for name in ("cuda_runtime_api.h", "cublas_v2.h")]
    return {**archs, "version": dotted(compiler.version), "headers": "\t".join(sorted(set(map(str, headers)))),
            "libraries": str(find_folder(compiler, "-L", "libcudart_static.a")),
            "cub": "yes" if compiler.has_cub else "",
            "nvtx": "yes" if (headers[0] / "nvtx3" / "nvToolsExt.h").exists() else ""}


def wheels_suit(machine: Machine) -> bool:
    return (machine.driver is not None and machine.driver >= WHEELS_VERSION and not machine.fault and
            max(machine.cards, default=WHEELS_OLDEST_CARD) >= WHEELS_OLDEST_CARD)


def advise(machine: Machine) -> str:
    """How to get a toolkit for a machine that the wheels do not suit."""
    if machine.fault:
        return machine.fault
    if max(machine.cards, default=OLDEST_CARD) < OLDEST_CARD:
        return f"gemmlab needs a GPU of compute capability {capabilities([OLDEST_CARD])} or later"
    newest = min(machine.driver or WHEELS_VERSION, (12, 9))
    if newest[0] < OLDEST_TOOLKIT[0]:
        return f"update the driver, which runs only up to CUDA {dotted(newest)}"
    newest = max(newest, OLDEST_TOOLKIT)  # any release runs on a driver of its own series
    ways = []
    if shutil.which("apt-get") and not os.path.exists("/usr/bin/nvcc"):
        ways.append("`apt-get install nvidia-cuda-toolkit` (in Debian's non-free or Ubuntu's multiverse)")
    elif shutil.which("apt-get") or shutil.which("dnf"):
        ways.append(f"the package cuda-toolkit-{newest[0]}-{newest[1]} from NVIDIA's repository")
    if newest[0] >= 12:
        ways.append(f"without root `conda install -c conda-forge cuda-nvcc libcublas-dev cuda-nvtx-dev "
                    f"'cuda-version<={dotted(newest)}'`")
    which = f"{dotted(newest)} or older" if newest[0] >= 12 else f"{dotted(OLDEST_TOOLKIT)} to 11.8"
    return f"install CUDA {which}" + (": " + ", or ".join(ways) if ways else "")


def remedy(machine: Machine, has_compiler: bool, for_check: bool) -> Facts:
    """For a machine on which no toolkit can build the GPU variants. Wheels that are there already cannot mend it."""
    if wheels_suit(machine):
        return {} if (BUNDLED / "include" / "cublas_v2.h").exists() else ALL_WHEELS
    wants_compiler = for_check and not has_compiler and not (BUNDLED / "bin" / "nvcc").exists()
    return {**(COMPILER_WHEELS if wants_compiler else {}), "advice": advise(machine) if machine.driver else ""}


def compiler_facts(compiler: Compiler) -> Facts:
    return {"nvcc": compiler.nvcc, "flags": "\t".join(compiler.flags),
            "bundled": str(BUNDLED.resolve()) if is_bundled(compiler) else ""}


def survey(machine: Machine, nvccs: List[str], wanted: List[str], for_check: bool) -> Facts:
    facts = {"wanted": "yes" if machine.driver or nvccs else ""}
    working = []
    causes = []
    for nvcc in nvccs:
        try:
            working.append(try_compiler(nvcc))
            return {**facts, **compiler_facts(working[-1]), **build_facts(working[-1], machine, wanted)}
        except Unusable as cause:
            causes.append(f"{nvcc} {cause}")
    return {**facts, **(compiler_facts(working[0]) if working else {}), "cause": "; ".join(causes),
            **remedy(machine, bool(working), for_check)}


def main(*arguments: str) -> None:
    wanted = [argument for argument in arguments if argument != "--for-check"]
    for name, value in survey(this_machine(), candidates(), wanted, "--for-check" in arguments).items():
        if value:
            print(f"{name}={value}")


if __name__ == "__main__":
    main(*sys.argv[1:])
