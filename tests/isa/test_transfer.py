"""Loads, stores and moves on the vector core, against NumPy."""

import numpy as np
import pytest

from gm_cases import Case, check, pasted, to_nz
from tile_cases import BF16, F16, F32, I8, I16, I32, I64, U8, U16, U32, c_name, cast, random, wide

INVALID = ("invalid-instruction",)
UNTOUCHED = 128 * 1024


def ragged_round_trips():
    for dtype in (F32, F16, BF16, I8, U8, I16, U16, I32, U32, I64):
        t = c_name(dtype)
        a, out = random(dtype, 9, 70), random(dtype, 9, 50)
        yield Case(f"ND {t}",
                   [f"auto x = at<Nd<Vec, {t}, 8, 64, 7, 37>>(0)", "TLOAD(x, nd(a + 73, 7, 37, 70))",
                    "TSTORE(nd(out + 1, 7, 37, 50), x)"],
                   {"a": a, "out": out}, {"out": pasted(out, a[1:8, 3:40], 0, 1)})
    a = random(F16, 5, 21)
    yield Case("DN", ["auto x = at<Dn<Vec, half, 32, 8, 21, 5>>(0)", "TLOAD(x, dn(a, 21, 5))",
                      "TSTORE(nd(out, 5, 21), at<Nd<Vec, half, 8, 32, 5, 21>>(0))"],
               {"a": a, "out": np.zeros_like(a)}, {"out": a})
    a = random(F32, 32, 24)
    yield Case("NZ into a taller tile",
               ["auto x = at<Nz<Vec, float, 48, 24, 32, 24>>(0)", "TLOAD(x, nz(a, 32, 24))",
                "TSTORE(nz(out, 32, 24), x)", "TSTORE(nd(strip, 32, 8), at<Nd<Vec, float, 32, 8>>(48 * 32))"],
               {"a": to_nz(a), "out": np.zeros_like(a), "strip": np.zeros((32, 8), F32)},
               {"out": to_nz(a), "strip": a[:, 8:16]})


def five_dimensions():
    a = random(I32, 3 * 4 * 3 * 5, 16).reshape(3, 4, 3, 5, 16)
    part = a[:2, :3, :2, :4, :11]
    view = "gm<Layout::ND>({}, {{2, 3, 2, 4, 11}}, {{960, 240, 80, 16, 1}})"
    scattered = np.zeros_like(a)
    scattered[:2, :3, :2, :4, :11] = part
    yield Case("five dimensions",
               ["auto x = at<Nd<Vec, int32_t, 48, 16, 48, 11>>(0)", f"TLOAD(x, {view.format('a')})",
                "TSTORE(nd(flat, 48, 11), x)", f"TSTORE({view.format('out')}, x)"],
               {"a": a, "flat": np.zeros((48, 11), I32), "out": np.zeros_like(a)},
               {"flat": part.reshape(48, 11), "out": scattered})


def padded_loads():
    pads = [(F32, "PadValue::Min", -np.inf), (F16, "PadValue::Max", np.inf), (I8, "PadValue::Min", -128),
            (U16, "PadValue::Max", 65535), (I32, "PadValue::Zero", 0), (F32, "PadValueCustom(-1.5f)", -1.5)]
    for dtype, pad, value in pads:
        t, block = c_name(dtype), 32 // dtype.itemsize
        a, before = random(dtype, 3, 5), random(dtype, 4, 64)
        yield Case(f"{pad} ends with the block, {t}",
                   [f"auto all = at<Nd<Vec, {t}, 4, 64>>(0)", "TLOAD(all, nd(io, 4, 64))",
                    f"TLOAD(at<Nd<Vec, {t}, 4, 64, 3, 5, {pad}>>(0), nd(a, 3, 5))",
                    "TSTORE(nd(io, 4, 64), all)"],
                   {"a": a, "io": before}, {"io": pasted(pasted(before, np.full((3, block), value)), a)})
    a = random(F32, 2, 5)
    yield Case("filler reaches GM",
               ["TLOAD(at<Nd<Vec, float, 2, 8, 2, 5>>(0), nd(a, 2, 5))",
                "TSTORE(nd(out, 2, 8), at<Nd<Vec, float, 2, 8>>(0))"],
               {"a": a, "out": np.zeros((2, 8), F32)}, {"out": pasted(np.repeat(a[:, :1], 8, 1), a)},
               warnings=("uninitialized-read",))


def atomic_stores():
    for dtype in (F32, F16, BF16, I8, I16, I32):
        t = c_name(dtype)
        a, out = random(dtype, 3, 37, -50, 50), random(dtype, 3, 37, -50, 50)
        yield Case(f"atomic {t}, and the mode ends with it",
                   [f"auto x = at<Nd<Vec, {t}, 3, 64, 3, 37>>(0)", "TLOAD(x, nd(a, 3, 37))",
                    "TSTORE<decltype(x), void, AtomicType::AtomicAdd>(nd(out, 3, 37), x)",
                    "TSTORE(nd(plain, 3, 37), x)"],
                   {"a": a, "out": out, "plain": out}, {"out": cast(wide(a) + wide(out), dtype), "plain": a})


def windows(arch):
    for dtype, cols in ((F32, 13), (F16, 32), (I8, 38)):
        t, col = c_name(dtype), 3 if arch == "a5" else 32
        big, small = random(dtype, 16, 128), random(dtype, 8, 64)
        tiles = [f"auto b = at<Nd<Vec, {t}, 16, 128>>(0)", f"auto s = at<Nd<Vec, {t}, 8, 64>>(16384)",
                 "TLOAD(b, nd(big, 16, 128))", "TLOAD(s, nd(small, 8, 64))"]
        stores = ["TSTORE(nd(big, 16, 128), b)", "TSTORE(nd(small, 8, 64), s)"]
        for rows, width, first in ((5, cols, col), (1, 1, 7)):
            part = f"at<Nd<Vec, {t}, 8, 64, {rows}, {width}>>(16384)"
            yield Case(f"TEXTRACT {rows} x {width} {t}",
                       [*tiles, f"TEXTRACT({part}, b, 9, {first})", *stores],
                       {"big": big, "small": small},
                       {"small": pasted(small, big[9:9 + rows, first:first + width])})
            yield Case(f"TINSERT {rows} x {width} {t}", [*tiles, f"TINSERT(b, {part}, 9, {first})", *stores],
                       {"big": big, "small": small}, {"big": pasted(big, small[:rows, :width], 9, first)})
    big, small = random(F16, 48, 64), random(F16, 16, 32)
    yield Case("NZ windows",
               ["auto b = at<Nz<Vec, half, 48, 64>>(0)", "auto s = at<Nz<Vec, half, 16, 32>>(16384)",
                "TLOAD(b, nz(big, 48, 64))", "TEXTRACT(s, b, 16, 32)", "TINSERT(b, s, 32, 16)",
                "TSTORE(nz(big, 48, 64), b)"],
               {"big": to_nz(big)}, {"big": to_nz(pasted(big, big[16:32, 32:], 32, 16))})
    yield Case("two NZ windows of an ND tile",
               ["auto b = at<Nd<Vec, half, 48, 64>>(0)", "auto x = at<Nz<Vec, half, 16, 32>>(16384)",
                "auto y = at<Nz<Vec, half, 16, 32>>(20480)", "TLOAD(b, nd(big, 48, 64))",
                "TEXTRACT(x, y, b, 3, 16, 30, 5)", "TSTORE(nz(p, 16, 32), x)", "TSTORE(nz(q, 16, 32), y)"],
               {"big": big, "p": small, "q": small},
               {"p": to_nz(big[3:19, 16:48]), "q": to_nz(big[30:46, 5:37])})


def moves(arch):
    a, before = random(F32, 8, 32), random(F32, 8, 32)
    tiles = ["auto x = at<Nd<Vec, float, 8, 32>>(0)", "auto y = at<Nd<Vec, float, 8, 32>>(4096)",
             "TLOAD(x, nd(a, 8, 32))", "TLOAD(y, nd(io, 8, 32))"]
    moved = 16 if arch == "a2a3" else 11
    yield Case("ragged TMOV",
               [*tiles, "TMOV(at<Nd<Vec, float, 8, 32, 5, 11>>(4096), x)", "TSTORE(nd(io, 8, 32), y)"],
               {"a": a, "io": before}, {"io": pasted(before, a[:5, :moved])})
    yield Case("TMOV in place", [*tiles, "TMOV(x, x)", "TSTORE(nd(io, 8, 32), x)"], {"a": a, "io": before},
               {"io": a})
    yield Case("TMOV onto its unread source", [*tiles, "TMOV(at<Nd<Vec, float, 8, 32>>(128), x)"],
               {"a": a, "io": before}, errors=("operand-overlap",))
    if arch == "a5":
        a = random(F16, 32, 48)
        for layout, wanted in (("Nz", to_nz(a)), ("Zn", to_nz(a.T))):
            yield Case(f"ND to {layout}",
                       ["auto x = at<Nd<Vec, half, 32, 48>>(0)", "TLOAD(x, nd(a, 32, 48))",
                        f"TMOV(at<{layout}<Vec, half, 32, 48>>(4096), x)",
                        "TSTORE(nd(out, 32, 48), at<Nd<Vec, half, 32, 48>>(4096))"],
                       {"a": a, "out": a}, {"out": wanted})


def paddings():
    for dtype, pad, value in ((F32, "Min", -np.inf), (F16, "Zero", 0), (I8, "Max", 127)):
        t = c_name(dtype)
        a = random(dtype, 5, 21)
        for name, source, address in (("TFILLPAD", "8, 64", 4096), ("TFILLPAD_INPLACE", "8, 64", 0),
                                      ("TFILLPAD_EXPAND", "6, 32", 4096)):
            yield Case(f"{name} {t}",
                       [f"auto x = at<Nd<Vec, {t}, {source}, 5, 21>>(0)", "TLOAD(x, nd(a, 5, 21))",
                        f"auto y = at<Nd<Vec, {t}, 8, 64, 8, 64, PadValue::{pad}>>({address})",
                        f"{name}(y, x)",
                        "TSTORE(nd(out, 8, 64), y)"],
                       {"a": a, "out": np.zeros((8, 64), dtype)},
                       {"out": pasted(np.full((8, 64), value, dtype), a)})


def undefined_elements():
    a = random(F32, 4, 8)
    for index, (rows, errors) in enumerate(((4, ()), (5, ("uninitialized-read",)))):
        base = UNTOUCHED + 4096 * index
        yield Case(f"{rows} rows stored of 4 loaded and 8 moved",
                   [f"TLOAD(at<Nd<Vec, float, 8, 8, 4, 8>>({base}), nd(a, 4, 8))",
                    f"TMOV(at<Nd<Vec, float, 8, 8>>(0), at<Nd<Vec, float, 8, 8>>({base}))",
                    f"TSTORE(nd(out, {rows}, 8), at<Nd<Vec, float, 8, 8, {rows}, 8>>(0))"],
                   {"a": a, "out": np.zeros((rows, 8), F32)}, {"out": None if errors else a}, errors)
    yield Case("TPREFETCH leaves junk",
               ["auto x = at<Nd<Vec, float, 2, 8>>(0)", "TPREFETCH(x, nd(a, 4, 8))",
                "TSTORE(nd(a, 2, 8), x)"],
               {"a": a}, {"a": None}, ("uninitialized-read",))


def faults(arch):
    a = {"a": np.zeros((4096, 8), F32)}
    on_a2a3 = arch == "a2a3"
    dynamic = "Nd<Vec, float, 8, 8, -1, -1>"
    yield Case("empty shapes", [f"{dynamic} x(0, 0)", "TASSIGN(x, 4)", "TLOAD(x, nd(a, 0, 0))",
                                "TSTORE(nd(a, 0, 0), x)"], a)
    yield Case("negative shape", [f"{dynamic} x(-3, 8)", "TASSIGN(x, 0)", "TLOAD(x, nd(a, -3, 8))"], a,
               errors=INVALID)
    yield Case("4096 bursts", ["TLOAD(at<Nd<Vec, float, 4096, 8>>(0), nd(a, 4096, 8))"], a,
               errors=INVALID if on_a2a3 else ())
    yield Case("other layout", ["TLOAD(at<Nd<Vec, float, 8, 8>>(0), dn(a, 8, 8))"], a, errors=INVALID)
    yield Case("other shape", ["TLOAD(at<Nd<Vec, float, 8, 8>>(0), nd(a, 4, 8))"], a, warnings=INVALID)
    yield Case("off the grid", ["TLOAD(at<Nd<Vec, float, 8, 8>>(16), nd(a, 8, 8))"], a,
               errors=("ub-misaligned",))
    yield Case("column inside a block",
               ["TEXTRACT(at<Nd<Vec, float, 2, 8>>(4096), at<Nd<Vec, float, 2, 16>>(0), 0, 3)"], a,
               errors=("ub-misaligned",) if on_a2a3 else ())


@pytest.mark.parametrize("arch", ["a2a3", "a5"])
def test_vector_core_transfers(aicsim, arch):
    check(aicsim, arch, "vector",
          [*undefined_elements(), *ragged_round_trips(), *five_dimensions(), *padded_loads(),
           *atomic_stores(),
           *windows(arch), *moves(arch), *paddings(), *faults(arch)])


def test_print_shows_valid_elements(aicsim):
    statements = ["auto x = at<Nd<Vec, float, 4, 8, 2, 2>>(0)", "TLOAD(x, nd(a, 2, 2, 3))",
                  "TPRINT<PrintFormat::Width8_Precision2>(x)", "TPRINT(nd(b + 1, 1, 2))"]
    arrays = {"a": np.arange(6, dtype=F32) / 4, "b": np.array([1, -2, 3], I16)}
    run = check(aicsim, "a2a3", "vector", [Case("TPRINT", statements, arrays)])
    assert "2 x 2 float in UB\n    0.00     0.25\n    0.75     1.00\n" in run.output
    assert "1 x 2 int16 in GM\n      -2        3\n" in run.output
