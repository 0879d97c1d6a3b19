"""The types of a kernel's parameters."""

from __future__ import annotations

import ast
import re
from typing import Any

from .findings import differences, is_array, is_float
from .function import Function
from .libraries import numba

# Numba's types, with their names in CUDA.
ELEMENTS = {"float16": "__half", "float32": "float", "float64": "double", "int32": "int"}
NUMBERS = {**ELEMENTS, "int64": "long", "uint32": "unsigned", "uint64": "unsigned long", "bool": "bool"}


def dimensions(function: Function, name: str, depth: int = 0) -> int:
    """How many a parameter has, by the ways in which it is indexed, here or in a device function."""
    most = 0
    for node in ast.walk(function.tree):
        text = ast.unparse(node) if isinstance(node, (ast.Subscript, ast.Attribute, ast.Call, ast.Assign)) else ""
        if isinstance(node, ast.Subscript) and ast.unparse(node.value) == name:
            most = max(most, len(node.slice.elts) if isinstance(node.slice, ast.Tuple) else 1)
        if re.fullmatch(rf"{name}(\[[^][]*\]\[.*\]|\.shape\[1\])|\(?\w+, \w+\)? = {name}\.shape", text):
            most = max(most, 2)
        for callee in function.uses if depth < 4 else []:
            is_called = text.startswith(f"{callee.tree.name}(")
            passed = zip(callee.parameters, node.args if isinstance(node, ast.Call) and is_called else [])
            most = max([most] + [dimensions(callee, own, depth + 1) for own, one in passed if ast.unparse(one) == name])
    return most


def is_real(function: Function, name: str) -> bool:
    """A scalar is taken for an integer, unless it is combined with an array's element."""
    for node in ast.walk(function.tree):
        operands = [node.left, node.right] if isinstance(node, ast.BinOp) else []
        if name in map(ast.unparse, operands) and any(
            isinstance(each, ast.Subscript) and ast.unparse(each.value) in function.parameters for each in operands
        ):
            return True
    return name in ("alpha", "beta")


def element_type(seen: Any, function: Function) -> Any:
    """An array of integers among arrays of floats is checked as one of those."""
    floats = [each.dtype for each in (seen, *function.seen_types) if is_float(each)]
    return floats[0] if floats else numba.int32 if seen and "int" in str(seen.dtype) else numba.float32


def parameter_types(function: Function, asked: Any) -> tuple[Any, ...]:
    """From its signature, or else its launch or its code. `asked` is --type, which only a signature overrides."""
    if function.signatures:
        return min(function.signatures, key=lambda each: len(differences(function.seen_types, each)))
    types = []
    for index, name in enumerate(function.parameters):
        seen: Any = function.seen_types[index] if function.seen_types else None
        count = (seen.ndim if is_array(seen) else 0) if seen else dimensions(function, name)
        if count:
            types.append(numba.types.Array(asked or element_type(seen, function), count, "C"))
        else:
            types.append(seen or (asked or numba.float32 if is_real(function, name) else numba.int64))
    return tuple(types)
