"""Runs the script with no GPU, to find its kernels and their launches."""

from __future__ import annotations

import ast
import inspect
import numbers
import signal
import traceback
from typing import Any, Callable
from unittest import mock

from .answer import refuse, send
from .findings import report
from .function import Function
from .gpu import DeviceArray
from .libraries import cuda, dispatcher, np, numba

SECONDS_FOR_A_STATEMENT = 4
MOST_LAUNCHES = 64


class StopStatement(BaseException):
    """Ends a statement that runs too long. The script's own `except Exception` does not catch it."""


class Watcher:
    """Notes each launch, and runs none."""

    def __init__(self, path: str) -> None:
        self.path, self.launches, self.real_jit = path, 0, cuda.jit
        self.functions: dict[Any, Function] = {}
        for name in ("assert_allclose", "assert_array_equal", "assert_almost_equal", "assert_array_almost_equal"):
            setattr(np.testing, name, mock.MagicMock())  # no output is ever computed
        cuda.jit = cuda.autojit = self.jit
        kernel = dispatcher.CUDADispatcher
        kernel.__getitem__ = lambda own, shape: lambda *values: self.launch(own, shape, values)
        kernel.__call__ = lambda own, *_: self.launch_without_shape(own)
        kernel.configure = lambda own, griddim, blockdim, stream=0, sharedmem=0: own[griddim, blockdim, 0, sharedmem]
        kernel.specialize = lambda own, *_: own
        kernel.forall = lambda own, count, *_, **__: own[(count + 255) // 256, 256]

    def jit(self, first: Any = None, argtypes: Any = None, **options: Any) -> Any:
        is_bare = inspect.isfunction(first)
        given = first if isinstance(first, list) else [argtypes if is_bare else first or argtypes]

        def wrap(code: Callable[..., Any]) -> Any:
            made = self.real_jit(code, device=options.get("device", False), fastmath=options.get("fastmath", False))
            self.functions[made] = Function(code, options, [argument_types(each) for each in given if each])
            return made

        return wrap(first) if is_bare else wrap

    def line(self) -> int:
        return [frame.lineno or 0 for frame in traceback.extract_stack() if frame.filename == self.path][-1]

    def launch_without_shape(self, kernel: Any) -> None:
        report("no-configuration", self.functions[kernel], self.line())

    def launch(self, kernel: Any, shape: tuple[Any, ...], values: tuple[Any, ...]) -> None:
        function, line = self.functions[kernel], self.line()
        if len(values) != len(function.parameters):
            refuse("error", line, f"{function.name} takes {len(function.parameters)} arguments, and gets {len(values)}")
        grid, block = ([*each, 1, 1][:3] if isinstance(each, (tuple, list)) else [each, 1, 1] for each in shape[:2])
        shared = int(shape[3]) if len(shape) > 3 else 0
        sides = [max(0, int(side)) for side in grid + block]
        for kind, given in (("fractional-grid", grid), ("fractional-block", block)):
            if not all(isinstance(side, numbers.Integral) for side in given):
                report(kind, function, line)
        for name, value in zip(function.parameters, values):
            if isinstance(value, (list, range)):
                report("not-an-array", function, line, name, type(value).__name__)
        function.seen_types = tuple(numba.typeof(np.asarray(each) if np.ndim(each) else each) for each in values)
        function.seen_sides = {side for each in values for side in np.shape(each)}
        function.launch_line = line
        send("launch", function.name, line, *sides, shared, *map(argument_text, values))
        for value in values:
            if isinstance(value, DeviceArray):
                value.is_unset = False
        self.launches += 1
        if self.launches % MOST_LAUNCHES == 0:
            raise StopStatement

    def run(self, tree: ast.Module, defines: dict[str, Any], runs_main: bool) -> None:
        """A statement that fails does not stop the next, which may define a kernel."""
        names: dict[str, Any] = {"__name__": "__main__" if runs_main else "script", "__file__": self.path}
        signal.signal(signal.SIGALRM, mock.Mock(side_effect=StopStatement))
        for statement in tree.body:
            if not runs_main and not only_defines(statement):
                continue
            try:
                signal.alarm(SECONDS_FOR_A_STATEMENT)
                exec(compile(ast.Module([statement], []), self.path, "exec", dont_inherit=True, optimize=1), names)
            except BaseException as trouble:  # the script may raise anything, or exit
                lines = [
                    each.lineno for each in traceback.extract_tb(trouble.__traceback__) if each.filename == self.path
                ]
                if not self.launches:
                    reason = "" if isinstance(trouble, StopStatement) else f"{type(trouble).__name__}: {trouble}"
                    send("trouble", lines[-1] if lines else 0, reason)
                runs_main = runs_main and not isinstance(trouble, (StopStatement, SystemExit, EOFError))
            finally:
                signal.alarm(0)
            names.update({name: value for name, value in defines.items() if name in names})
        for name in defines.keys() - names.keys():
            refuse("undefined", name)


def argument_types(signature: Any) -> tuple[Any, ...]:
    is_list = isinstance(signature, (tuple, list))
    return tuple(signature if is_list else numba.core.sigutils.normalize_signature(signature)[0])


def only_defines(statement: ast.stmt) -> bool:
    calls = any(isinstance(node, ast.Call) and not isinstance(node.func, ast.Name) for node in ast.walk(statement))
    return not calls or isinstance(statement, (ast.FunctionDef, ast.ClassDef))


def argument_text(value: Any) -> str:
    """An array's rows, elements, bytes and whether it is unset; or a whole number."""
    if np.ndim(value):
        array = np.asarray(value)
        size = array.size * (8 if array.dtype == float else min(array.itemsize, 4))
        return f"{len(array)}x{array.size}x{size}x{getattr(value, 'is_unset', False):d}"
    return str(int(value)) if isinstance(value, numbers.Integral) else "0"
