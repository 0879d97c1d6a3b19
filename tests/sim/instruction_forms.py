"""Every form of the arithmetic, atomic and warp-wide instructions, and a program that runs each on edge values.

Run as a script, it writes that program: instruction_forms.py OUTPUT.cu
"""

import math
import struct
import sys
from collections import namedtuple
from itertools import product
from pathlib import Path

# `code` is PTX over the registers d, a, b, c and e, whose types are `result` and `inputs`. An approximate form has the
# error that PTX allows it: `holds(a, b)` says where, and there it is within `relative` or `absolute`.
Form = namedtuple("Form", "name code result inputs error", defaults=[None])
Error = namedtuple("Error", "relative absolute holds", defaults=[0, lambda a, b: True])

SIGNED, UNSIGNED, BITS = ["s16", "s32", "s64"], ["u16", "u32", "u64"], ["b16", "b32", "b64"]
INTEGERS, FLOATS, HALVES = SIGNED + UNSIGNED, ["f32", "f64"], ["f16", "f16x2", "bf16", "bf16x2"]
ROUNDINGS = [".rn", ".rz", ".rm", ".rp"]
ORDERED = ["eq", "ne", "lt", "le", "gt", "ge"]
UNORDERED = [name + "u" for name in ORDERED] + ["num", "nan"]
EDGES = 32  # values of each type; a form is run on every pair of them


def width(kind):
    return 32 if kind == "pred" or kind.endswith("x2") else int("".join(filter(str.isdigit, kind)))


def integer_edges(bits):
    top = 1 << bits - 1
    values = [0, 1, 2, 3, 7, 8, 15, 16, 17, 31, 32, 33, 63, 64, 127, 128, 255, 256, 0x1f03, -1, -2, -129, top, top - 1,
              top + 1, top // 2, 0x5555555555555555, 0xfedcba9876543210, 0x0123456789abcdef, 0x1000001, 65520,
              (1 << 53) + (1 << 29) + 1]
    return [value % (1 << bits) for value in values]


def float_edges(kind):
    exponent, fraction = {"f16": (5, 10), "bf16": (8, 7), "f32": (8, 23), "f64": (11, 52)}[kind]
    sign, infinity = 1 << exponent + fraction, (1 << exponent) - 1 << fraction
    one = infinity >> 1 & infinity

    def bits(value):
        if kind == "f16":
            return struct.unpack("H", struct.pack("e", value if abs(value) < 65504 else value % 4099))[0]
        if kind == "f64":
            return struct.unpack("Q", struct.pack("d", value))[0]
        return struct.unpack("I", struct.pack("f", value))[0] >> 23 - fraction

    numbers = [-1, 0.5, 1.5, 2.5, -2.5, 3, 1 / 3, -0.3, math.pi, 255.5, 65520, 2 ** 31, -2 ** 31, 2 ** 32, 2 ** 63,
               1e-5, 1 + 2 ** -11]
    return [0, sign, one, one + 1, one - 1, 1, sign | 3, (1 << fraction) - 1, 1 << fraction, infinity - 1,
            sign | infinity - 1, infinity, sign | infinity, infinity | 1 << fraction - 1, sign | infinity | 5,
            *map(bits, numbers)]


def edges(kind):
    if kind.endswith("x2"):
        halves = edges(kind[:-2])
        return [low | halves[(7 * index + 3) % EDGES] << 16 for index, low in enumerate(halves)]
    if kind == "pred":
        return [index % 3 % 2 for index in range(EDGES)]
    return float_edges(kind) if "f" in kind else integer_edges(width(kind))


def operands(form, thread):
    """The bits of a thread's inputs, as the program picks them."""
    places = [thread, thread // EDGES, thread * 5 + thread // EDGES * 3, thread * 3 + thread // EDGES * 7]
    return [edges(kind)[place % EDGES] for kind, place in zip(form.inputs, places)]


def plain(opcode, result, *inputs, error=None):
    return Form(opcode, f"{opcode} d, {', '.join('abce'[:len(inputs)])};", result, inputs, error)


def alike(names, kinds, arity, error=None):
    return [plain(f"{name}.{kind}", kind, *[kind] * arity, error=error) for name, kind in product(names, kinds)]


def integer_forms():
    yield from alike(["add", "sub", "min", "max", "div", "rem", "mul.lo", "mul.hi"], INTEGERS, 2)
    yield from alike(["mad.lo", "mad.hi", "sad"], INTEGERS, 3)
    yield from alike(["neg", "abs"], SIGNED, 1)
    yield from alike(["add.sat", "sub.sat"], ["s32"], 2)
    yield from alike(["mul24.lo", "mul24.hi"], ["s32", "u32"], 2)
    yield from alike(["mad24.lo", "mad24.hi"], ["s32", "u32"], 3)
    yield from alike(["and", "or", "xor"], BITS + ["pred"], 2)
    yield from alike(["not", "cnot"], BITS, 1) + alike(["not", "mov"], ["pred"], 1)
    yield from alike(["brev"], BITS[1:], 1)
    yield from alike(["prmt", "shf.l.wrap", "shf.r.wrap", "shf.l.clamp", "shf.r.clamp"], ["b32"], 3)
    yield Form("lop3.b32", "lop3.b32 d, a, b, c, 0xe9;", "b32", ["b32"] * 3)
    yield Form("mov.b64 pack", "mov.b64 d, {a, b};", "b64", ["b32"] * 2)
    yield Form("mov.b32 unpack", "mov.b32 {_, d}, a;", "b16", ["b32"])
    for kind in ("s16", "u16", "s32", "u32"):
        twice = kind[0] + str(2 * width(kind))
        yield plain(f"mul.wide.{kind}", twice, kind, kind)
        yield plain(f"mad.wide.{kind}", twice, kind, kind, twice)
    for kind in BITS + INTEGERS:
        yield plain(f"{'shl' if kind in BITS else 'shr'}.{kind}", kind, kind, "u32")
    for kind in BITS + FLOATS:
        yield plain(f"selp.{kind}", kind, kind, kind, "pred")
    for left, right in product(["s32", "u32"], repeat=2):
        yield plain(f"dp4a.{left}.{right}", "b32", left, right, "b32")


def bit_field_forms():
    # PTX defines these for positions and lengths up to 255.
    fields = "and.b32 {0}, {0}, 255; and.b32 {1}, {1}, 255; "
    for kind in ("b32", "b64"):
        yield plain(f"popc.{kind}", "u32", kind)
        yield plain(f"clz.{kind}", "u32", kind)
        yield Form(f"bfi.{kind}", fields.format("c", "e") + f"bfi.{kind} d, a, b, c, e;", kind,
                   [kind, kind, "u32", "u32"])
    for kind in ("s32", "u32", "s64", "u64"):
        yield plain(f"bfind.{kind}", "u32", kind)
        yield plain(f"bfind.shiftamt.{kind}", "u32", kind)
        yield Form(f"bfe.{kind}", fields.format("b", "c") + f"bfe.{kind} d, a, b, c;", kind, [kind, "u32", "u32"])


def carry_forms():
    chains = ["add.cc.T d, a, b; addc.cc.T d, d, c; addc.T d, d, e;",
              "sub.cc.T d, a, b; subc.cc.T d, d, c; subc.T d, d, e;",
              "mad.lo.cc.T d, a, b, c; madc.hi.cc.T d, a, e, d; madc.lo.T d, b, e, d;",
              "mad.hi.cc.T d, a, b, c; madc.lo.cc.T d, a, e, d; madc.hi.T d, b, e, d;"]
    for chain, kind in product(chains, ["s32", "u32", "u64"]):
        code = chain.replace("T", kind)
        yield Form(code.split()[0], code, kind, [kind] * 4)


def comparison_forms():
    for kind in INTEGERS + FLOATS + ["f16"]:
        for test in ORDERED + (UNORDERED if "f" in kind else ["lo", "ls", "hi", "hs"] if "u" in kind else []):
            yield plain(f"setp.{test}.{kind}", "pred", kind, kind)
    yield plain("setp.eq.ftz.f32", "pred", "f32", "f32")
    for logic in ("and", "or", "xor"):
        yield Form(f"setp.lt.{logic}.s32", f"setp.lt.{logic}.s32 p|d, a, b, !c;", "pred", ["s32", "s32", "pred"])
    yield Form("setp.le.f16x2", "setp.le.f16x2 p|d, a, b;", "pred", ["f16x2"] * 2)
    for result, kind in (("f16", "f16"), ("f16x2", "f16x2"), ("u32", "f16x2"), ("u32", "f32"), ("f32", "f32")):
        word = f"global.b{width(result)}"  # ptxas 13.0 turns a 1.0 that is widened at once into the integer 1
        code = f"set.gt.{result}.{kind} d, a, b; st.{word} [global], d; ld.volatile.{word} d, [global];"
        yield Form(f"set.gt.{result}.{kind}", code, result, [kind] * 2)
    for test, kind in product(["finite", "infinite", "number", "notanumber", "normal", "subnormal"], FLOATS):
        yield plain(f"testp.{test}.{kind}", "pred", kind)


def float_forms():
    for names, arity in ((["add", "sub", "mul", "div"], 2), (["fma", "mad"], 3), (["rcp", "sqrt"], 1)):
        yield from alike([name + rounding for name, rounding in product(names, ROUNDINGS)], FLOATS, arity)
        yield from alike([name + ".rn.ftz" for name in names], ["f32"], arity)
    yield from alike(["add.sat", "mul.sat", "min.ftz", "max.ftz"], ["f32"], 2) + alike(["fma.rn.sat"], ["f32"], 3)
    yield from alike(["min", "max", "copysign"], FLOATS, 2) + alike(["neg", "abs"], FLOATS + HALVES, 1)
    yield from alike(["add", "sub", "mul", "add.ftz", "mul.sat"], HALVES[:2], 2) + alike(["min", "max"], HALVES, 2)
    yield from alike(["fma.rn", "fma.rn.relu"], HALVES, 3) + alike(["fma.rn.ftz.sat"], ["f16"], 3)


def approximate_forms():
    def ordinary(*values):
        return all(2 ** -126 <= abs(value) <= 2 ** 126 for value in values)

    one_turn = Error(0, 2 ** -20.5, lambda a, b: abs(a) <= math.pi)
    high_word = Error(2 ** -19, 2 ** -1022, lambda a, b: not math.isnan(a))  # it reads no more of its input
    yield from alike(["div.full", "div.full.ftz"], ["f32"], 2, Error(2 ** -22, 2 ** -126))
    yield from alike(["div.approx"], ["f32"], 2, Error(2 ** -22, 2 ** -126, lambda a, b: ordinary(b)))
    for flush in ("", ".ftz"):
        names = [f"{name}.approx{flush}" for name in ("rcp", "sqrt", "rsqrt", "ex2")]
        yield from alike(names, ["f32"], 1, Error(2 ** -22, 2 ** -126))
        yield from alike([f"lg2.approx{flush}"], ["f32"], 1, Error(2 ** -22, 2 ** -22))
        yield from alike([f"sin.approx{flush}", f"cos.approx{flush}"], ["f32"], 1, one_turn)
    yield from alike(["tanh.approx"], ["f32"], 1, Error(2 ** -11))
    yield from alike(["ex2.approx", "tanh.approx"], ["f16"], 1, Error(2 ** -9.9, 2 ** -10.9))
    yield from alike(["rcp.approx.ftz", "rsqrt.approx.ftz"], ["f64"], 1, high_word)
    yield from alike(["rsqrt.approx"], ["f64"], 1, Error(2 ** -51))


def conversion_forms():
    def convert(modifiers, to, *sources):
        return plain(f"cvt{modifiers}.{to}.{sources[0]}", to, *sources)

    integers = ["s8", "u8"] + INTEGERS
    for to, source in product(integers, repeat=2):
        yield convert("", to, source)
        if width(to) < width(source) or (to[0], source[0]) == ("u", "s"):
            yield convert(".sat", to, source)
    for real, integer in product(["f16"] + FLOATS, integers):
        for rounding in ROUNDINGS if integer in ("s32", "u64") else [".rz"]:
            yield convert(rounding + "i", integer, real)
            yield convert(rounding, real, integer)
    for rounding in ROUNDINGS:
        yield from (convert(rounding + "i", real, real) for real in ["f16"] + FLOATS)
        yield from (convert(rounding, *pair) for pair in (("f16", "f32"), ("f16", "f64"), ("f32", "f64")))
    for rounding in (".rn", ".rz"):
        yield convert(rounding, "bf16", "f32")
        yield from (convert(rounding, pair, "f32", "f32") for pair in ("f16x2", "bf16x2"))
    yield from (convert("", *pair) for pair in (("f32", "f16"), ("f64", "f16"), ("f64", "f32"), ("f32", "bf16")))
    yield from (convert(modifiers, "f32", "f32") for modifiers in (".sat", ".ftz"))
    yield from (convert(".rna", "tf32", "f32"), convert(".rpi.ftz", "s32", "f32"), convert(".rn.ftz", "f32", "f64"))


def atomic_forms():
    """Each thread has a word of its own, at the address `global` or `shared`."""
    kinds = {"add": ["u32", "s32", "u64", "f32", "f64"], "add.noftz": ["f16", "f16x2"], "inc": ["u32"], "dec": ["u32"],
             **dict.fromkeys(["min", "max"], ["s32", "u32", "s64", "u64"]),
             **dict.fromkeys(["and", "or", "xor", "exch"], BITS[1:]), "cas": BITS}
    for space, name in product(["global", "shared"], kinds):
        for kind in kinds[name]:
            if (space, kind) == ("shared", "f16x2"):  # the code that CUDA 13.0 makes of it adds the low halves only
                continue
            word, values = f"{space}.b{width(kind)}", "b, c" if name == "cas" else "b"
            opcode = f"{space}.{name}.{kind}"
            store, load = f"st.{word} [{space}], a;", f"ld.{word} d, [{space}];"
            yield Form(f"atom.{opcode}", f"{store} atom.{opcode} c, [{space}], {values}; {load}", kind, [kind] * 3)
            if kind == kinds[name][0] and space == "global":
                yield Form(f"atom.{opcode} old", f"{store} atom.{opcode} d, [{space}], {values};", kind, [kind] * 3)
            if kind == kinds[name][0] and name not in ("exch", "cas"):
                yield Form(f"red.{opcode}", f"{store} red.{opcode} [{space}], b; {load}", kind, [kind] * 2)
    for kind in ("s8", "u8", "s16", "u16", "s32", "u32"):
        yield Form(f"ld.{kind}", f"st.global.b64 [global], a; ld.volatile.global.{kind} d, [global];", "b64", ["b64"])


def collective_forms():
    for mode, limits in product(["up", "down", "bfly", "idx"], ["0", "0x1f", "0x101f", "0x1800", "0x1c07"]):
        code = f"shfl.sync.{mode}.b32 d|p, a, b, {limits}, -1; @p not.b32 d, d;"
        yield Form(f"shfl.sync.{mode} {limits}", code, "b32", ["b32"] * 2)
    for mode in ("ballot", "all", "any", "uni"):
        result = "b32" if mode == "ballot" else "pred"
        code = f"setp.le.u32 p, a, b; vote.sync.{mode}.{result} d, !p, -1;"
        yield Form(f"vote.sync.{mode}", code, result, ["u32"] * 2)
    for mode, kind in product(["any", "all"], BITS[1:]):
        yield Form(f"match.{mode}.{kind}", f"and.{kind} a, a, b; match.{mode}.sync.{kind} d, a, -1;", "b32", [kind] * 2)
    for name in ("add.s32", "min.s32", "min.u32", "max.s32", "max.u32", "and.b32", "or.b32", "xor.b32"):
        yield Form(f"redux.sync.{name}", f"or.b32 a, a, b; redux.sync.{name} d, a, -1;", "b32", ["b32"] * 2)
    for name in ("laneid", "lanemask_eq", "lanemask_lt", "lanemask_le", "lanemask_gt", "lanemask_ge"):
        yield Form(name, f"mov.u32 d, %%{name};", "u32", [])
    yield Form("activemask", "activemask.b32 d;", "b32", [])


FORMS = [*integer_forms(), *bit_field_forms(), *carry_forms(), *comparison_forms(), *float_forms(),
         *approximate_forms(), *conversion_forms(), *atomic_forms(), *collective_forms()]
KINDS = sorted({kind for form in FORMS for kind in form.inputs})


def statement(form):
    """The inputs arrive in 64-bit registers, and the result leaves in one."""
    code = [".reg .pred p; .reg .b64 global, shared; mov.b64 global, %5; mov.b64 shared, %6;"]
    for number, (name, kind) in enumerate(zip("dabce", [form.result, *form.inputs])):
        bits = max(width(kind), 16)
        code.append(f".reg .{'pred' if kind == 'pred' else f'b{bits}'} {name};")
        if number:
            code.append(f"setp.ne.b64 {name}, %{number}, 0;" if kind == "pred"
                        else f"cvt.u{bits}.u64 {name}, %{number};")
    leave = "selp.b64 %0, 1, 0, d;" if form.result == "pred" else f"cvt.u64.u{max(width(form.result), 16)} %0, d;"
    inputs = [f"IN({KINDS.index(kind)}, {place})" for place, kind in enumerate(form.inputs)] + ['"l"(word)'] * 4
    return (f'asm volatile("{{ {" ".join(code)} {form.code} {leave} }}" : "=l"(result) : {", ".join(inputs[:4])}, '
            '"l"(word), "l"(shared) : "memory");')


def program():
    tables = ",\n".join("{" + ", ".join(f"{value:#x}" for value in edges(kind)) + "}" for kind in KINDS)
    cases = "\n".join(f"case {number}: {statement(form)} break;" for number, form in enumerate(FORMS))
    names = ", ".join(f'"{form.name}"' for form in FORMS)
    return f"""#include <cstdio>
using Bits = unsigned long long;
constexpr unsigned EDGES = {EDGES}, THREADS = EDGES * EDGES, FORMS = {len(FORMS)};
static const char *const names[] = {{{names}}};
__device__ Bits edges[][EDGES] = {{{tables}}}, results[FORMS][THREADS];
#define IN(kind, place) "l"(edges[kind][places[place] % EDGES])
__global__ void run() {{
    __shared__ Bits words[EDGES];
    const unsigned row = blockIdx.x, thread = row * EDGES + threadIdx.x;
    const unsigned places[] = {{thread, row, thread * 5 + row * 3, thread * 3 + row * 7}};
    Bits *word = &results[blockIdx.y][thread], shared = __cvta_generic_to_shared(&words[threadIdx.x]), result = 0;
    switch (blockIdx.y) {{
{cases}
    }}
    *word = result;
}}
int main() {{
    static Bits got[FORMS][THREADS];
    run<<<dim3(EDGES, FORMS), EDGES>>>();
    if (cudaGetLastError() || cudaMemcpyFromSymbol(got, results, sizeof got)) return 1;
    for (unsigned form = 0; form < FORMS; form++) {{
        printf("%s:", names[form]);
        for (Bits value : got[form]) printf(" %llx", value);
        puts("");
    }}
}}
"""


if __name__ == "__main__":
    Path(sys.argv[1]).write_text(program(), encoding="utf-8")
