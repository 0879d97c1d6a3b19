"""Finds the mistakes of a script that its kernels' results do not show. script_findings.h describes each kind."""

from __future__ import annotations

import ast
from typing import Any, Iterator

from .answer import send
from .function import Function


def report(kind: str, kernel: Function, line: int, *details: object) -> None:
    send("finding", kind, line, kernel.name, *details)


def is_array(kind: Any) -> bool:
    return hasattr(kind, "ndim")


def is_float(kind: Any) -> bool:
    return is_array(kind) and str(kind.dtype).startswith("float")


def array_text(kind: Any) -> str:
    return f"{kind.dtype}[{', '.join(':' * kind.ndim)}]" if is_array(kind) else str(kind)


def differences(seen: tuple[Any, ...], declared: tuple[Any, ...]) -> list[int]:
    """Where a launch's types are not a signature's. A number is converted, and an array is not."""
    pairs = enumerate(zip(seen, declared))
    return [i for i, pair in pairs if any(map(is_array, pair)) and array_text(pair[0]) != array_text(pair[1])]


def nodes(kernel: Function) -> Iterator[ast.AST]:
    return (node for function in kernel.with_callees() for node in ast.walk(function.tree))


def stored_to(kernel: Function) -> set[str]:
    stores = (each for each in nodes(kernel) if isinstance(each, ast.Subscript) and isinstance(each.ctx, ast.Store))
    return {ast.unparse(store).partition("[")[0] for store in stores}


def report_types(kernel: Function, types: tuple[Any, ...]) -> None:
    """Compares the arrays that the launch passes with those that the kernel is compiled for."""
    arrays = [each for each in kernel.seen_types if is_array(each)]
    floats = [each for each in arrays if is_float(each)]
    for index in differences(kernel.seen_types, types):
        name, seen, line = kernel.parameters[index], kernel.seen_types[index], kernel.launch_line
        if kernel.signatures:
            report("other-signature", kernel, line, name, array_text(seen), array_text(types[index]))
        elif not is_float(seen) and floats and len(floats) == len(arrays) - 1 and stored_to(kernel) & {name}:
            report("integer-output", kernel, line, name, seen.dtype, floats[0].dtype)
        elif not is_float(seen) and is_float(types[index]):
            report("converted", kernel, line, name, seen.dtype, types[index].dtype)


def report_wide_sums(kernel: Function) -> None:
    """A sum of elements that starts as a Python number is an f64."""
    sums = set()
    for node in nodes(kernel):
        if isinstance(node, ast.AugAssign) and isinstance(node.op, ast.Add) and "[" in ast.unparse(node.value):
            sums.add(ast.unparse(node.target))
        if isinstance(node, ast.Assign) and "[" in ast.unparse(node.value):
            name = ast.unparse(node.targets[0])
            sums |= {name} if ast.unparse(node.value).startswith(f"{name} + ") else set()
    for node in nodes(kernel):
        if isinstance(node, ast.Assign) and isinstance(node.value, ast.Constant) and node.value.value == 0:
            if isinstance(node.targets[0], ast.Name) and node.targets[0].id in sums:
                report("wide-sum", kernel, node.lineno, node.targets[0].id)


def report_idle_statements(kernel: Function, script: ast.Module) -> None:
    for node in nodes(kernel):
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Attribute):
            report("not-called", kernel, node.lineno, ast.unparse(node))
    for node in ast.walk(script):
        if isinstance(node, ast.Expr) and ast.unparse(node).endswith(".copy_to_host()"):
            report("discarded-copy", kernel, node.lineno, ast.unparse(node).rpartition(".")[0])
