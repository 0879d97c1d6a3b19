"""Reads the options, watches the script, and answers."""

from __future__ import annotations

import argparse
import ast
import linecache
import os
import re
import sys
import warnings
from pathlib import Path
from typing import Any
from unittest import mock

from .answer import UnsupportedKernel, answer, refuse, send
from .compiler import compile_image
from .findings import report_idle_statements, report_types
from .function import Function
from .gpu import Driver, replace_gpu
from .libraries import numba
from .signature import parameter_types
from .stubs import cuda_text, stub_start
from .watcher import Watcher


def read_script(path: str) -> tuple[ast.Module, int]:
    """A notebook's own commands, such as !pip and %timeit, are passed over. So are comments at the margin: with one
    in a nested function, Numba fails to find its lines."""
    text = re.sub(r"\bnumbapro\b", "numba", Path("script").read_text(encoding="utf-8", errors="replace"))
    text = re.sub(r"(?m)^(#|(!|%%?)[a-z]).*", "", text)
    linecache.cache[path] = (len(text), None, text.splitlines(keepends=True), path)
    try:
        return ast.parse(text, path), text.count("\n") + 1
    except SyntaxError as error:
        refuse("error", error.lineno, error.msg)


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser()
    for option in ("--path", "--entry", "--type"):
        parser.add_argument(option, default="")
    for option in ("--capability", "--memory"):
        parser.add_argument(option, type=int)
    parser.add_argument("--no-main", action="store_true")
    for option in ("--define", "--argument", "--attribute"):
        parser.add_argument(option, action="append", default=[])
    parser.add_argument("nvcc", nargs="+")
    return parser.parse_args()


def read_define(define: str) -> tuple[str, Any]:
    name, _, value = define.partition("=")
    try:
        return name, eval(value, {})
    except Exception:
        refuse("value", define)


def watch(tree: ast.Module, options: argparse.Namespace) -> dict[Any, Function]:
    """The script's functions, each under the object that Numba made of it."""
    defines = dict(map(read_define, options.define))
    replace_gpu(Driver(options.capability, options.memory, dict(map(read_define, options.attribute))))
    watcher = Watcher(options.path)
    warnings.simplefilter("ignore")
    sys.path.insert(0, str(Path(options.path).parent))
    sys.argv = [options.path, *options.argument]
    with open(os.devnull, "w") as nowhere, mock.patch("os.system", return_value=0):
        for descriptor in (1, 2):
            os.dup2(nowhere.fileno(), descriptor)
        watcher.run(tree, defines, not options.no_main)
    return watcher.functions


def find_kernels(functions: dict[Any, Function], entry: str) -> list[Function]:
    """Those that are launched, or that no other calls. It fills in each function's `uses`."""
    by_name = {function.name: function for function in functions.values()}
    for function in by_name.values():
        outer = function.outer_values().values()
        function.uses = [other for made, other in functions.items() if any(made is each for each in outer)]
    called = {callee.name for function in by_name.values() for callee in function.uses}
    kernels = [
        each for each in by_name.values() if each.seen_types or not (each.options.get("device") or each.name in called)
    ]
    return [each for each in kernels if each.name == entry] or kernels


def main() -> None:
    options = read_options()
    tree, length = read_script(options.path)
    kernels = find_kernels(watch(tree, options), options.entry)
    asked = getattr(numba.types, {"f": "float", "i": "int"}.get(options.type[:1], "") + options.type[1:], None)
    starts, unfit = {}, {}
    for kernel in kernels:
        types = parameter_types(kernel, asked)
        report_types(kernel, types)
        report_idle_statements(kernel, tree)
        try:
            starts[kernel.name] = stub_start(kernel, types, compile_image(kernel, types, options))
        except UnsupportedKernel as refusal:
            unfit[kernel.name] = refusal.args
    if not starts:
        refuse(*next(iter(unfit.values()), ["empty"]))
    if unfit:
        send("unfit", ", ".join(unfit))
    answer.write("cuda\n" + cuda_text([each for each in kernels if each.name in starts], starts, options.path, length))
    answer.flush()
    os._exit(0)  # the script may have left threads


try:
    main()
except Exception as failure:  # the user gets a line, and no traceback of ours
    refuse("failure", repr(failure))
