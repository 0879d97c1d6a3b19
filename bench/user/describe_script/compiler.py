"""Has Numba and nvcc compile a kernel."""

from __future__ import annotations

import argparse
import ast
import re
import subprocess
import traceback
from pathlib import Path
from typing import Any, Callable, NoReturn

from .answer import UnsupportedKernel, refuse
from .findings import is_array, nodes, report_wide_sums
from .function import Function, identifier
from .libraries import cuda, refuse_installation


def error_line(function: Function, error: Exception, text: str) -> int:
    """The message may give it. If not, the constraint that failed in type inference knows, or a name is quoted."""
    places = [(path, int(line)) for path, line in re.findall(r'File "(.*)", line (\d+)', text)]
    constraints = [frame.f_locals.get("constraint") for frame, _ in traceback.walk_tb(error.__traceback__)]
    places += [(each.loc.filename, each.loc.line) for each in reversed(constraints) if each and hasattr(each, "loc")]
    lines = [line for path, line in places if Path(path).name == Path(function.path).name]
    names = [node for node in nodes(function) if isinstance(node, ast.Name) and f"'{node.id}'" in text]
    return int([*lines, *(node.lineno for node in names), function.tree.lineno][0])


def refuse_code(function: Function, error: Exception, types: tuple[Any, ...]) -> NoReturn:
    """Numba's message has its reason first."""
    text = re.sub(r"\x1b\[\d*m", "", str(error))
    line = error_line(function, error, text)
    reasons = [each.strip() for each in re.split(r"\n\s*(?:File \"|During:|There are \d+ cand)", text)[0].splitlines()]
    reason = " ".join(each for each in reasons if each and not each.startswith("Failed in"))
    reason = re.sub(r"No implementation of function .* found for signature: >>> ", "a kernel cannot use ", reason)
    if not (function.signatures or function.seen_types or re.search("Untyped global|Unknown attr|defined", text)):
        raise UnsupportedKernel("guess", line, reason, function.name, ", ".join(map(str, types)))
    has_float_index = re.search(r"[gs]etitem\(array\([^)]*\), (float|\w*Tuple\([^)]*float)", reason)
    refuse("index" if has_float_index else "error", line, reason)


def compile_ptx(code: Callable[..., Any], types: tuple[Any, ...], capability: int, fastmath: bool = False) -> str:
    settings = {"cc": divmod(capability, 10), "lineinfo": True, "fastmath": fastmath, "device": False, "abi": "numba"}
    return str(cuda.compile_ptx(code, types, **settings)[0])


def compile_image(function: Function, types: tuple[Any, ...], options: argparse.Namespace) -> bytes:
    """The kernel's PTX and machine code, with the script's names for it and for its shared arrays."""
    try:
        ptx = compile_ptx(function.code, types, options.capability, function.options.get("fastmath", False))
    except Exception as error:
        try:
            compile_ptx(lambda: None, (), options.capability)
        except Exception as broken:  # even an empty kernel fails, so the script is not at fault
            refuse_installation(broken)
        refuse_code(function, error, types)
    ptx = ptx.replace(re.findall(r"\.entry (\w+)", ptx)[0], function.name)
    symbols = sorted(set(re.findall(r"_cudapy_smem_\d+", ptx)), key=lambda symbol: (len(symbol), symbol))
    arrays = re.findall(r"(\w+) = [\w.]*shared\.array", ast.unparse(function.tree))
    for symbol, array in zip(symbols, arrays) if len(symbols) == len(set(arrays) - {function.name}) else ():
        ptx = re.sub(rf"\b{symbol}\b", identifier(array), ptx)
    Path("kernel.ptx").write_text(ptx, encoding="utf-8")
    code = f"-gencode=arch=compute_{options.capability},code=[sm_{options.capability},compute_{options.capability}]"
    command = [
        *options.nvcc,
        "-fatbin",
        "-lineinfo",
        "-Xfatbin=-compress=false",
        code,
        "kernel.ptx",
        "-o",
        "kernel.fatbin",
    ]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if ".version" in done.stderr:
        refuse_installation(done.stderr.partition("fatal")[2].splitlines()[0].lstrip(" :"))
    if done.returncode:
        refuse("error", function.tree.lineno, done.stderr.partition("\n")[0])
    if "f64" in ptx and all(str(each.dtype) == "float32" for each in types if is_array(each)):
        report_wide_sums(function)
    return Path("kernel.fatbin").read_bytes()
