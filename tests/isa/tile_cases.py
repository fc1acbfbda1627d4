"""Table-driven tests of instructions on Vec tiles. A table shares one kernel, so it compiles once.

    a, b = random(F32, 8, 64), random(F32, 8, 64)
    tiles = {"d": Tile(random(F32, 8, 64), (5, 61)), "a": Tile(a, (5, 61)), "b": Tile(b, (5, 61))}
    check(aicsim, "a2a3", [Case("TADD(d, a, b)", tiles, {"d": (a + b)[:5, :61]})])

Every byte of every tile must keep its value, except the top left corners that `expect` gives.
"""

from dataclasses import dataclass, field

import numpy as np

F32, F16 = np.dtype(np.float32), np.dtype(np.float16)
I8, I16, I32, I64 = (np.dtype(f"i{size}") for size in (1, 2, 4, 8))
U8, U16, U32, U64 = (np.dtype(f"u{size}") for size in (1, 2, 4, 8))
# NumPy lacks bfloat16, so such an array holds the bits in a named field.
BF16 = np.dtype([("bfloat16_t", np.uint16)])

RNG = np.random.default_rng(2024)

# Tiles that nothing has written are placed from here up, each at a new address.
UNTOUCHED_FROM = 128 * 1024

PRELUDE = """\
#include <pto/pto-inst.hpp>
using namespace pto;
using Bytes = Tile<TileType::Vec, uint8_t, 1, 131072, BLayout::RowMajor, -1, -1>;
using Run = GlobalTensor<uint8_t, Shape<1, 1, 1, 1, -1>, Stride<131072, 131072, 131072, 131072, 1>>;
static AICORE void copy(bool in, __gm__ uint8_t* gm, int address, int size) {
    Bytes bytes(1, size);
    TASSIGN(bytes, address);
    Run run(gm, Shape<1, 1, 1, 1, -1>(size));
    if (in) TLOAD(bytes, run); else TSTORE(run, bytes);
    pipe_barrier(PIPE_ALL);
}
extern "C" __global__ AICORE void cases(__gm__ uint8_t* in, __gm__ uint8_t* out) {""".splitlines()


def opaque(name):
    """The dtype of a one-byte format that NumPy lacks, such as "float8_e4m3_t"."""
    return np.dtype([(name, np.uint8)])


def c_name(dtype):
    return dtype.names[0] if dtype.names else {F32: "float", F16: "half"}.get(dtype, f"{dtype}_t")


def cast(values, dtype):
    """`astype` that knows BF16, rounding to nearest even."""
    values = wide(np.asarray(values))
    if dtype != BF16:
        with np.errstate(all="ignore"):
            return values.astype(dtype)
    bits = np.ascontiguousarray(values, F32).view(U32).astype(U64)
    rounded = np.where(np.isnan(values), 0x7FC0, (bits + 0x7FFF + (bits >> 16 & 1)) >> 16)
    return rounded.astype(U16).view(BF16)


def wide(values):
    """BF16 as float32; anything else as it is."""
    return (values.view(U16).astype(U32) << 16).view(F32) if values.dtype == BF16 else values


def random(dtype, rows, cols, low=None, high=None):
    """Integers cover their whole range, and floats [-8, 8), unless told otherwise."""
    if dtype.kind in "iu":
        limits = np.iinfo(dtype)
        bounds = (limits.min, limits.max) if low is None else (low, high)
        return RNG.integers(*bounds, (rows, cols), dtype, endpoint=low is None)
    return cast(RNG.uniform(*((-8, 8) if low is None else (low, high)), (rows, cols)), dtype)


@dataclass
class Tile:
    data: np.ndarray  # all its rows and columns
    valid: tuple = None
    layout: str = "RowMajor"
    at: tuple = None  # (an earlier tile, bytes past its start): it is only a view of that one
    scratch: bool = False  # its contents are not checked afterwards
    undefined: bool = False  # nothing has written it; implies scratch
    cols: int = None  # as declared, where that differs from the data: fp4
    static: bool = False  # the valid shape is part of its type

    def image(self, data=None):
        return (self.data if data is None else data).tobytes("C" if self.layout == "RowMajor" else "F")

    def declaration(self, name, address):
        shape = (self.data.shape[0], self.cols or self.data.shape[1])
        rows, cols = self.valid or shape
        kind = f"TileType::Vec, {c_name(self.data.dtype)}, {shape[0]}, {shape[1]}, BLayout::{self.layout}"
        if self.static:
            return f"Tile<{kind}, {rows}, {cols}> {name}; TASSIGN({name}, {address});"
        return f"Tile<{kind}, -1, -1> {name}({rows}, {cols}); TASSIGN({name}, {address});"


@dataclass
class Case:
    code: str  # on one line
    tiles: dict
    expect: dict = field(default_factory=dict)
    ulps: int = 0  # by how many neighbouring values a float may differ
    errors: tuple = ()  # the rules of the findings that cite `code`
    warnings: tuple = ()

    def __str__(self):
        tiles = self.tiles.items()
        shapes = (f"{n}: {c_name(t.data.dtype)}{list(t.valid or t.data.shape)}" for n, t in tiles)
        return f"{self.code} with {', '.join(shapes)}"


class Program:
    """The kernel for a table of cases, its input, and where each case's line and tiles went."""

    def __init__(self, cases):
        self.lines = list(PRELUDE)
        self.input = bytearray()
        self.case_at_line = {}
        self.stored = []
        self.untouched = UNTOUCHED_FROM
        for case in cases:
            self._add(case)
        self.lines.append("}")

    def _add(self, case):
        addresses, free, stores = {}, 0, []
        self.lines.append("{")
        for name, tile in case.tiles.items():
            size = -(-tile.data.nbytes // 32) * 32
            if tile.at:
                addresses[name] = addresses[tile.at[0]] + tile.at[1]
            elif tile.undefined:
                addresses[name], self.untouched = self.untouched, self.untouched + size
            else:
                addresses[name], free = free, free + size
                place = f"{len(self.input)}, {addresses[name]}, {size}"
                self.lines.append(f"copy(true, in + {place});")
                if not tile.scratch:
                    stores.append(f"copy(false, out + {place});")
                    self.stored.append((case, name, len(self.input)))
                self.input += tile.image().ljust(size, b"\0")
            self.lines.append(tile.declaration(name, addresses[name]))
        self.lines.append(f"{case.code};")
        self.case_at_line[len(self.lines)] = case
        self.lines += ["pipe_barrier(PIPE_ALL);", *stores, "}"]


def _ordinals(values):
    """Floats as integers that count the neighbouring values from zero."""
    bits = np.ascontiguousarray(values).view(f"i{values.itemsize}").astype(I64)
    return np.where(bits < 0, np.iinfo(f"i{values.itemsize}").min - bits, bits)


def _wrong_elements(got, wanted, ulps):
    bits = f"u{got.itemsize}"
    wrong = np.ascontiguousarray(got).view(bits) != np.ascontiguousarray(wanted).view(bits)
    if got.dtype in (F32, F16, BF16):
        wrong &= ~(np.isnan(wide(got)) & np.isnan(wide(wanted)))
        if ulps:
            wrong &= np.abs(_ordinals(got) - _ordinals(wanted)) > ulps
    return np.argwhere(wrong)


def _value_faults(program, output):
    for case, name, offset in program.stored:
        tile = case.tiles[name]
        wanted = tile.data.copy()
        if name in case.expect:
            corner = case.expect[name]
            corner = corner if corner.dtype == wanted.dtype else cast(corner, wanted.dtype)
            wanted[:corner.shape[0], :corner.shape[1]] = corner
        got = np.frombuffer(output, wanted.dtype, wanted.size, offset)
        got = got.reshape(wanted.shape, order="C" if tile.layout == "RowMajor" else "F")
        wrong = _wrong_elements(got, wanted, case.ulps)
        if len(wrong):
            at = tuple(wrong[0])
            yield f"{case}: {len(wrong)} wrong; {name}{list(at)} is {wide(got)[at]}, not {wide(wanted)[at]}"


def finding_faults(program, findings):
    found = {line: set() for line in program.case_at_line}
    for finding in findings:
        lines = [place["line"] for place in finding["locations"] if place["line"] in found]
        if not lines:
            yield f"outside the cases: {finding}"
        for line in lines:
            found[line].add((finding["severity"], finding["rule"]))
    for line, case in program.case_at_line.items():
        wanted = {("error", rule) for rule in case.errors} | {("warning", rule) for rule in case.warnings}
        if found[line] != wanted:
            yield f"{case}: found {sorted(found[line])}, not {sorted(wanted)}"


def check(aicsim, arch, cases):
    """Runs the cases, and fails with a list of all whose values or findings are wrong."""
    program = Program(cases)
    data = np.frombuffer(program.input, U8)
    run = aicsim.run("\n".join(program.lines), "--arch", arch, "--core", "vector",
                     args={"in": data, "out": np.zeros_like(data)}, save=["out"])
    assert run.status in (0, 1) and "out" in run.saved, run.output
    faults = [*finding_faults(program, run.findings), *_value_faults(program, run.saved["out"].tobytes())]
    assert not faults, "\n".join(faults)
    return run
