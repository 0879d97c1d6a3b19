"""A function of the script's, with its syntax tree."""

from __future__ import annotations

import ast
import inspect
import linecache
import re
from dataclasses import dataclass, field
from typing import Any, Callable

RESERVED = r"auto|bool|case|char|const|default|delete|do|double|enum|float|int|long|new|short|signed|struct|switch|this"


@dataclass
class Function:
    """One that has @cuda.jit."""

    code: Callable[..., Any]
    options: dict[str, Any]
    signatures: list[tuple[Any, ...]]
    launch_line: int = 0
    seen_types: tuple[Any, ...] = ()
    seen_sides: set[int] = field(default_factory=set)
    uses: list[Function] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.path, first = self.code.__code__.co_filename, self.code.__code__.co_firstlineno
        everything = ast.walk(ast.parse("".join(linecache.getlines(self.path))))
        self.tree = tree = next(
            node
            for node in everything
            if isinstance(node, ast.FunctionDef) and [*node.decorator_list, node][0].lineno == first
        )
        self.name = identifier(tree.name)
        self.parameters = [each.arg for each in tree.args.args]

    def outer_values(self) -> dict[str, Any]:
        found = inspect.getclosurevars(self.code)
        return {**found.globals, **found.nonlocals}

    def with_callees(self) -> list[Function]:
        found = [self]
        for function in found:
            found += [callee for callee in function.uses if not any(callee is other for other in found)]
        return found


def identifier(name: str) -> str:
    plain = re.sub(r"[^ -~]", lambda letter: f"u{ord(letter[0]):x}", name)
    return plain + "_" if re.fullmatch(RESERVED, plain) else plain
