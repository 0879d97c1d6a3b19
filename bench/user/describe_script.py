"""Watches a Numba script, has Numba compile its kernels, and describes both to gemmlab.

The user's own Python runs this, in a scratch folder. The answer is lines of fields with tabs between them, which
script_answer.c reads, and then a CUDA file with a stub for each kernel. That file keeps the script's line numbers,
and has the kernel's expressions inside USES(...), where the scanner sees them and the compiler does not.
"""

from __future__ import annotations

import argparse
import ast
import inspect
import linecache
import numbers
import os
import re
import signal
import subprocess
import sys
import textwrap
import traceback
import warnings
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Callable, Iterator, NoReturn, TextIO
from unittest import mock

SECONDS_FOR_A_STATEMENT = 4
MOST_LAUNCHES = 64
ELEMENTS = {"float16": "__half", "float32": "float", "float64": "double", "int32": "int"}
NUMBERS = {**ELEMENTS, "int64": "long", "uint32": "unsigned", "uint64": "unsigned long", "bool": "bool"}
RESERVED = r"auto|bool|case|char|const|default|delete|do|double|enum|float|int|long|new|short|signed|struct|switch|this"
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

answer: TextIO = os.fdopen(os.dup(1), "w", encoding="utf-8", errors="surrogateescape")


def tell(*fields: object) -> None:
    print(*(" ".join(str(each).split()) for each in fields), sep="\t", file=answer, flush=True)


def refuse(kind: str, *details: object) -> NoReturn:
    tell(kind, *details)
    os._exit(0)


def refuse_installation(reason: object) -> NoReturn:
    """The nvcc comes first among the words after `--`."""
    said = subprocess.run(
        [sys.argv[sys.argv.index("--") + 1], "--version"], capture_output=True, text=True, check=False
    )
    major, minor = max(
        (int(major), int(minor)) for major, minor in [*re.findall(r"V(\d+)\.(\d+)", said.stdout), (0, 0)]
    )
    suited = f"'numba-cuda[cu{major}]' 'cuda-toolkit=={major}.{minor}.*'" if major > 11 else "'numba-cuda[cu11]<0.18'"
    refuse("missing", reason, suited)


try:
    import numpy as np

    vars(np).setdefault("row_stack", np.vstack)  # NumPy 2.5 has dropped it, and numba-cuda 0.30 needs it
    import numba
    from numba import cuda
    from numba.cuda import dispatcher
except Exception as missing:  # a broken installation fails in many ways
    refuse_installation(missing)


class Overtime(BaseException):
    """Ends a statement of the script's, and passes its own handlers."""


class Unfit(Exception):
    """Has the refusal of a kernel that we cannot call, which matters only if the script has no other."""


class DeviceArray(np.ndarray):  # type: ignore[misc]
    def copy_to_host(self, ary: Any = None, stream: Any = 0) -> Any:
        return np.asarray(self) if ary is None else ary

    def copy_to_device(self, ary: Any, stream: Any = 0) -> None:
        pass


@dataclass
class Function:
    """One that has @cuda.jit."""

    code: Callable[..., Any]
    options: dict[str, Any]
    signature: Any
    seen_types: tuple[Any, ...] = ()
    seen_sides: set[int] = field(default_factory=set)
    uses: list[Function] = field(default_factory=list)

    def __post_init__(self) -> None:
        lines, first = inspect.getsourcelines(self.code)
        tree = ast.increment_lineno(ast.parse(textwrap.dedent("".join(lines))), first - 1).body[0]
        assert isinstance(tree, ast.FunctionDef)
        self.tree, self.name, self.path = tree, identifier(tree.name), self.code.__code__.co_filename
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


class Watcher:
    """Stands in for the GPU. It notes each launch, and runs none."""

    def __init__(self, path: str, capability: tuple[int, int]) -> None:
        self.path, self.launches, self.real_jit = path, 0, cuda.jit
        self.functions: dict[Any, Function] = {}
        card = mock.MagicMock(compute_capability=capability, MAX_THREADS_PER_BLOCK=1024, WARP_SIZE=32)
        dispatcher.get_current_device = cuda.get_current_device = lambda: card
        for name in "synchronize stream default_stream event event_elapsed_time select_device close detect".split():
            setattr(cuda, name, mock.MagicMock())
        for name in "is_available current_context gpus list_devices pinned defer_cleanup profiling".split():
            setattr(cuda, name, mock.MagicMock())
        for kind in ("device", "pinned", "mapped", "managed"):
            setattr(
                cuda, f"{kind}_array", lambda shape, dtype=float, *_, **__: np.zeros(shape, dtype).view(DeviceArray)
            )
            setattr(cuda, f"{kind}_array_like", lambda like, *_, **__: np.zeros_like(like).view(DeviceArray))
        cuda.to_device = lambda array, *_, **__: np.asarray(array).view(DeviceArray)
        for name in ("assert_allclose", "assert_array_equal", "assert_almost_equal", "assert_array_almost_equal"):
            setattr(np.testing, name, mock.MagicMock())  # no output is ever computed
        cuda.jit = cuda.autojit = self.jit
        kernel = dispatcher.CUDADispatcher
        kernel.__getitem__ = lambda own, shape: lambda *values: self.launch(own, shape, values)
        kernel.forall = lambda own, count, *_, **__: own[(count + 255) // 256, 256]

    def jit(self, first: Any = None, argtypes: Any = None, **options: Any) -> Any:
        signature = first[0] if isinstance(first, list) else first or argtypes

        def wrap(code: Callable[..., Any]) -> Any:
            made = self.real_jit(code, device=options.get("device", False), fastmath=options.get("fastmath", False))
            self.functions[made] = Function(code, options, None if code is first else signature)
            return made

        return wrap(first) if inspect.isfunction(first) else wrap

    def launch(self, kernel: Any, shape: tuple[Any, ...], values: tuple[Any, ...]) -> None:
        function = self.functions[kernel]
        line = [frame.lineno for frame in traceback.extract_stack() if frame.filename == self.path][-1]
        if len(values) != len(function.parameters):
            refuse("error", line, f"{function.name} takes {len(function.parameters)} arguments, and gets {len(values)}")
        grid, block = ([*each, 1, 1][:3] if isinstance(each, (tuple, list)) else [each, 1, 1] for each in shape[:2])
        is_whole = [all(isinstance(side, numbers.Integral) for side in sides) for sides in (grid, block)]
        shared = int(shape[3]) if len(shape) > 3 else 0
        sides = [max(0, int(side)) for side in grid + block]
        function.seen_types = tuple(numba.typeof(np.asarray(each) if np.ndim(each) else each) for each in values)
        function.seen_sides = {side for each in values for side in np.shape(each)}
        fraction = "" if all(is_whole) else "block" if is_whole[0] else "grid"
        tell("launch", function.name, line, fraction, *sides, shared, *map(argument_text, values))
        self.launches += 1
        if self.launches % MOST_LAUNCHES == 0:
            raise Overtime

    def run(self, tree: ast.Module, defines: dict[str, Any], runs_main: bool) -> None:
        """A statement that fails does not stop the next, which may define a kernel."""
        names: dict[str, Any] = {"__name__": "__main__" if runs_main else "script", "__file__": self.path}
        signal.signal(signal.SIGALRM, mock.Mock(side_effect=Overtime))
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
                    tell("trouble", lines[-1] if lines else 0, "" if isinstance(trouble, Overtime) else repr(trouble))
                runs_main = runs_main and not isinstance(trouble, (Overtime, SystemExit, EOFError))
            finally:
                signal.alarm(0)
            names.update({name: value for name, value in defines.items() if name in names})
        for name in defines.keys() - names.keys():
            refuse("undefined", name)


def only_defines(statement: ast.stmt) -> bool:
    calls = any(isinstance(node, ast.Call) and not isinstance(node.func, ast.Name) for node in ast.walk(statement))
    return not calls or isinstance(statement, (ast.FunctionDef, ast.ClassDef))


def argument_text(value: Any) -> str:
    """An array's rows, elements and bytes, or a whole number."""
    if np.ndim(value):
        array = np.asarray(value)
        return f"{len(array)}x{array.size}x{array.size * (8 if array.dtype == float else min(array.itemsize, 4))}"
    return str(int(value)) if isinstance(value, numbers.Integral) else "0"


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
    """A number is whole unless it is an operand of arithmetic with an element."""
    for node in ast.walk(function.tree):
        operands = [node.left, node.right] if isinstance(node, ast.BinOp) else []
        if name in map(ast.unparse, operands) and any(
            isinstance(each, ast.Subscript) and ast.unparse(each.value) in function.parameters for each in operands
        ):
            return True
    return name in ("alpha", "beta")


def parameter_types(function: Function, asked: Any) -> tuple[Any, ...]:
    """From its signature, or its launch, or its code. Without a signature, --type has the last word."""
    if isinstance(function.signature, (tuple, list)):
        return tuple(function.signature)
    if function.signature:
        return tuple(numba.core.sigutils.normalize_signature(function.signature)[0])
    types = []
    for index, name in enumerate(function.parameters):
        seen = function.seen_types[index] if function.seen_types else None
        count = getattr(seen, "ndim", 0) if seen else dimensions(function, name)
        if count:
            own = seen.dtype if seen and str(seen.dtype) in ELEMENTS else numba.float32
            is_whole = seen and str(seen.dtype).startswith(("int", "uint"))
            types.append(numba.types.Array(asked or (numba.int32 if is_whole else own), count, "C"))
        else:
            types.append(seen or (asked or numba.float32 if is_real(function, name) else numba.int64))
    return tuple(types)


def refuse_code(function: Function, error: Exception, types: tuple[Any, ...]) -> NoReturn:
    """Numba's message has its reason first, and the user's line after that."""
    text = re.sub(r"\x1b\[\d*m", "", str(error))
    places = re.findall(r'File "(.*)", line (\d+)', text)
    lines = [int(number) for path, number in places if Path(path).name == Path(function.path).name]
    names = [node for each in function.with_callees() for node in ast.walk(each.tree) if isinstance(node, ast.Name)]
    line = [*lines, *(node.lineno for node in names if f"'{node.id}'" in text), function.tree.lineno][0]
    reasons = [each.strip() for each in re.split(r"\n\s*(?:File \"|During:|There are \d+ cand)", text)[0].splitlines()]
    reason = " ".join(each for each in reasons if each and not each.startswith("Failed in"))
    is_guess = not (function.signature or function.seen_types or re.search("Untyped global|Unknown attr|defined", text))
    if is_guess:
        raise Unfit("guess", line, reason, function.name, ", ".join(map(str, types)))
    refuse("error", line, reason)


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
    if "f64" in ptx and all(str(each.dtype) == "float32" for each in types if hasattr(each, "ndim")):
        tell_wide_sums(function)
    return Path("kernel.fatbin").read_bytes()


def tell_wide_sums(kernel: Function) -> None:
    """A sum that starts as a Python number is an f64."""
    for function in kernel.with_callees():
        text = ast.unparse(function.tree)
        for node in ast.walk(function.tree):
            if isinstance(node, ast.Assign) and isinstance(node.value, ast.Constant) and node.value.value == 0:
                name = re.escape(ast.unparse(node.targets[0]))
                if re.search(rf"\b{name} (\+=|= {name} \+) .*\[", text):
                    tell("wide", kernel.name, node.lineno, ast.unparse(node.targets[0]))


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
    """gemmlab's word for the sizes that it takes from its arrays, or nothing if its constants fix them."""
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
            raise Unfit("parameter", kernel.name, name, kind)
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


def read_script(path: str) -> tuple[ast.Module, int]:
    text = re.sub(r"\bnumbapro\b", "numba", Path("script").read_text(encoding="utf-8", errors="replace"))
    linecache.cache[path] = (len(text), None, text.splitlines(keepends=True), path)
    try:
        return ast.parse(text, path), text.count("\n") + 1
    except SyntaxError as error:
        refuse("error", error.lineno, error.msg)


def main() -> None:
    parser = argparse.ArgumentParser()
    for option in ("--path", "--entry", "--type", "--argv"):
        parser.add_argument(option, default="")
    parser.add_argument("--capability", type=int)
    parser.add_argument("--no-main", action="store_true")
    parser.add_argument("--define", action="append", default=[])
    parser.add_argument("nvcc", nargs="+")
    options = parser.parse_args()
    tree, length = read_script(options.path)
    defines = {name: eval(value, {}) for name, _, value in (each.partition("=") for each in options.define)}
    watcher = Watcher(options.path, divmod(options.capability, 10))
    warnings.simplefilter("ignore")
    sys.path.insert(0, str(Path(options.path).parent))
    sys.argv = [options.path, *options.argv.split()]
    with open(os.devnull, "w") as nowhere, mock.patch("os.system", return_value=0):
        for descriptor in (1, 2):
            os.dup2(nowhere.fileno(), descriptor)
        watcher.run(tree, defines, not options.no_main)
    by_name = {function.name: function for function in watcher.functions.values()}
    for function in by_name.values():
        outer = function.outer_values().values()
        function.uses = [other for made, other in watcher.functions.items() if any(made is each for each in outer)]
    called = {callee.name for function in by_name.values() for callee in function.uses}
    kernels = [
        each for each in by_name.values() if each.seen_types or not (each.options.get("device") or each.name in called)
    ]
    kernels = [each for each in kernels if each.name == options.entry] or kernels
    asked = getattr(numba.types, {"f": "float", "i": "int"}.get(options.type[:1], "") + options.type[1:], None)
    starts, unfit = {}, {}
    for kernel in kernels:
        types = parameter_types(kernel, asked)
        try:
            starts[kernel.name] = stub_start(kernel, types, compile_image(kernel, types, options))
        except Unfit as refusal:
            unfit[kernel.name] = refusal.args
    if not starts:
        refuse(*next(iter(unfit.values()), ["empty"]))
    if unfit:
        tell("unfit", ", ".join(unfit))
    answer.write("cuda\n" + cuda_text([each for each in kernels if each.name in starts], starts, options.path, length))
    answer.flush()
    os._exit(0)  # the script may have left threads


try:
    main()
except Exception as failure:  # the user gets a line, and no traceback of ours
    refuse("failure", repr(failure))
