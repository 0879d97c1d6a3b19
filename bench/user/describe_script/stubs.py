"""Writes the CUDA file that stands for the script."""

from __future__ import annotations

import ast
import numbers
import re
from typing import Any, Iterator

from .answer import UnsupportedKernel
from .function import Function, identifier
from .signature import ELEMENTS, NUMBERS

# Patterns in Numba's code, with what CUDA writes for each.
IN_CUDA = {
    r"\b(\w+\.)*cuda\.": "",
    r"\bgrid\(1\)": "(blockIdx.x * blockDim.x + threadIdx.x)",
    r"\bgrid\(\d\)": "(blockIdx.x * blockDim.x + threadIdx.x, blockIdx.y * blockDim.y + threadIdx.y)",
    r"\bgridsize\(\d\)": "gridDim.x * blockDim.x",
    r"(\w+) = shared\.array\((shape=)?0,.*": r"extern __shared__ \1[]",
    r"(\w+) = shared\.array\((shape=)?\(([^,]+), ([^,]+)\),.*": r"__shared__ \1[\3][\4]",
    r"(\w+) = shared\.array\((shape=)?([\w +*-]+),.*": r"__shared__ \1[\3]",
    r"\bshared\.array": "__shared__",
    r"\b(syncthreads|syncwarp|shfl_)": r"__\1",
    r"\bwarpsize\b": "warpSize",
    r"//|'(\\.|[^'])*'|\"(\\.|[^\"])*\"|[^ -~]": " ",
}


def expressions(function: Function) -> Iterator[tuple[int, str]]:
    """Each statement's line, and its expressions in CUDA's words."""
    for node in ast.walk(function.tree):
        parts = [each for each in ast.iter_child_nodes(node) if isinstance(each, ast.expr)]
        if isinstance(node, ast.stmt) and node is not function.tree:
            text = (" += " if isinstance(node, ast.AugAssign) else " = ").join(map(ast.unparse, parts))
            for pattern, replacement in IN_CUDA.items():
                text = re.sub(pattern, replacement, text)
            yield node.lineno, f"USES({'return' if isinstance(node, ast.Return) else text})"


def sizes_read(kernel: Function, types: tuple[Any, ...]) -> str:
    """The marker that tells roles.c which sizes the kernel reads from its arrays; none if constants fix them."""
    text = "\n".join(ast.unparse(function.tree) for function in kernel.with_callees())
    reads = set(re.findall(r"\w+\.shape(?:\[-?\d\])?|\w+\.size\b|\blen\(\w+\)", text))
    fixed = {*constants([kernel]).values(), *map(int, re.findall(r"\b\d+\b", text))} - {0, 1, 2}
    if not reads and (fixed & kernel.seen_sides if kernel.seen_sides else fixed):
        return ""
    has_matrix = any(getattr(each, "ndim", 0) > 1 for each in types)
    is_for_squares = len(reads) == 1 and not reads.pop().endswith(".shape") and len(kernel.seen_sides) < 2
    return "gemmlab_all_sides" if has_matrix and not is_for_squares else "gemmlab_one_side"


def constants(kernels: list[Function]) -> dict[str, int]:
    named = [pair for kernel in kernels for each in kernel.with_callees() for pair in each.outer_values().items()]
    return {identifier(name): int(value) for name, value in named if isinstance(value, numbers.Integral)}


def stub_start(kernel: Function, types: tuple[Any, ...], image: bytes) -> str:
    declared, passed = [], []
    for name, kind in zip(map(identifier, kernel.parameters), types):
        count = getattr(kind, "ndim", 0)
        spelling = (ELEMENTS if count else NUMBERS).get(str(kind.dtype if count else kind))
        if not spelling or count > 2:
            raise UnsupportedKernel("parameter", kernel.name, name, kind)
        declared.append(f"{spelling} {'*' if count else ''}{name}")
        passed.append(f"gemmlab::{'Matrix' if count == 2 else 'Vector'}({name})" if count else name)
    escaped = "".join(f"\\x{byte:02x}" for byte in kernel.name.encode() + b"\0" + image)
    return (
        f'const char {kernel.name}_image[] = "{escaped}"; __global__ void {kernel.name}({", ".join(declared)}) {{ '
        f"gemmlab::launch_image<{kernel.name}, {kernel.name}_image>({', '.join(passed)}); "
        f"USES({sizes_read(kernel, types)})"
    )


def cuda_text(kernels: list[Function], starts: dict[str, str], path: str, length: int) -> str:
    """What another file defines goes after the script's last line."""
    lines = [""] * (length + 1)
    functions = {each.name: each for kernel in kernels for each in kernel.with_callees()}
    lines[0] = "namespace script { " + "".join(
        f"const long {name} = {value}; " for name, value in constants(kernels).items()
    )
    for function in functions.values():
        start = starts.get(function.name, f"__device__ void {function.name}() {{")
        for line, text in [(function.tree.lineno, start), *expressions(function), (function.tree.end_lineno or 0, "}")]:
            lines[line - 1 if function.path == path else length] += text + " "
    return "\n".join(lines) + "}\n"
