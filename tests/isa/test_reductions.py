"""Reductions along rows and down columns, in each target's own order."""

import numpy as np
import pytest
from tile_cases import BF16, F16, F32, I8, I16, I32, I64, U8, U16, U32, U64
from tile_cases import Case, Tile, cast, check, random, wide

ARCHES = ("a2a3", "a5")
EXACT = {"SUM": np.add, "PROD": np.multiply, "MAX": np.maximum, "MIN": np.minimum}


def add(a, b):
    return cast(wide(a) + wide(b), a.dtype)


def tree(values):
    while values.shape[1] > 1:
        values = values[:, 0::2] + values[:, 1::2]
    return values


def repeats(values, identity=0):
    lanes = 256 // values.itemsize
    padded = np.pad(values, ((0, 0), (0, -values.shape[1] % lanes)), constant_values=identity)
    return np.split(padded, padded.shape[1] // lanes, axis=1)


def pair_up(parts, odd_joins):
    sums = [add(a, b) for a, b in zip(parts[0::2], parts[1::2])] or parts
    if len(parts) % 2 and len(parts) > 1:
        sums[odd_joins] = add(sums[odd_joins], parts[-1])
    return sums


def row_sum(arch, values):
    parts = repeats(values)
    if arch == "a5":
        return sum(map(tree, parts[1:]), tree(parts[0]))
    tail = [parts.pop()] if len(parts) > 1 and values.shape[1] % parts[0].shape[1] else []
    parts = pair_up(parts, 0)
    parts[0] = sum(tail, parts[0])
    while len(parts) > 1:
        parts = pair_up(parts, -1)
    return tree(parts[0])


def column_sum(arch, values, binary):
    rows = np.split(values, len(values))
    while binary and len(rows) > 1:
        rows = pair_up(rows, -1 if arch == "a5" else 0)
    total, rest = rows[0], rows[1:]
    while rest:
        taken = 2 if arch == "a5" else 1
        total, rest = add(total, pair_up(rest[:taken], 0)[0]), rest[taken:]
    return total


def column(dtype, valid, rows=32, **more):
    return Tile(random(dtype, rows, 1), (valid, 1), "ColMajor", **more)


def row_case(name, data, valid, expected, ulps=0, dst=None, static=False):
    tiles = {"d": dst or column(data.dtype, valid[0]), "a": Tile(data, valid, static=static),
             "t": Tile(data, scratch=True)}
    return Case(f"TROW{name}(d, a, t)", tiles, {"d": expected}, ulps)


def row_cases(arch):
    for dtype, cols in [(F32, 13), (F32, 64), (F32, 100), (F32, 200), (F32, 470), (F16, 77), (F16, 448)]:
        a = random(dtype, 8, 480)
        yield row_case("SUM", a, (5, cols), row_sum(arch, a[:5, :cols]))
    for name, operation in EXACT.items():
        integers = [I16, I32] + ([I64, U64] if arch == "a5" and name != "PROD" else [])
        ordered = [F32, F16] + ([I8, U8] if arch == "a5" else [])
        for dtype in integers + (ordered if name in ("MAX", "MIN") else []):
            a = random(dtype, 8, 480) | 1 if name == "PROD" else random(dtype, 8, 480)
            yield row_case(name, a, (5, 299), operation.reduce(a[:5, :299], 1, dtype, keepdims=True))
    for dtype in (F32, F16):
        a = random(dtype, 8, 480, 0.9, 1.1)
        yield row_case("PROD", a, (5, 150), a[:5, :150].astype(float).prod(1, keepdims=True), ulps=16)
    a = random(F32, 8, 480, -9, -1)
    yield row_case("MAX", a, (8, 3), a[:, :3].max(1, keepdims=True), dst=Tile(random(F32, 8, 8), (8, 1)))
    yield row_case("SUM", a, (0, 64), a[:0, :1])
    in_place = {"a": Tile(a, (8, 64)), "d": column(F32, 8, at=("a", 0))}
    yield Case("TROWSUM(d, a, a)", in_place, {"a": tree(a[:, :64]).T})
    pairs = {"d": Tile(random(F32, 8, 480), (5, 70)), "a": Tile(a, (5, 70))}
    yield Case("TPAIRREDUCESUM(d, a)", pairs, {"d": a[:5, 0:70:2] + a[:5, 1:70:2]})


def column_case(code, data, rows, expected, cols=96):
    tiles = {"d": Tile(random(data.dtype, 1, 128), (1, cols)), "a": Tile(data, (rows, cols)),
             "t": Tile(data, scratch=True)}
    return Case(code, tiles, {"d": expected})


def column_cases(arch):
    for dtype in [F32, F16] + ([BF16] if arch == "a5" else []):
        for rows in (1, 6, 15):
            a = random(dtype, 16, 128)
            yield column_case("TCOLSUM(d, a)", a, rows, column_sum(arch, a[:rows, :96], False))
            yield column_case("TCOLSUM(d, a, t, true)", a, rows, column_sum(arch, a[:rows, :96], True))
        yield column_case("TCOLMAX(d, a)", a, 7, wide(a)[:7, :96].max(0, keepdims=True))
        yield column_case("TCOLPROD(d, a)", a, 2, wide(a)[:1, :96] * wide(a)[1:2, :96])
    for name, operation in EXACT.items():
        for dtype in [I16, I32] + ([U16, U32] if arch == "a5" else []):
            a = random(dtype, 16, 128)
            yield column_case(f"TCOL{name}(d, a)", a, 7, operation.reduce(a[:7, :96], 0, dtype)[None])
    a = random(F32, 16, 128)
    ragged = column_case("TCOLMIN(d, a)", a, 7, a[:7, :93].min(0, keepdims=True), cols=93)
    # a2a3 fills the last block of the result, and the test stores it.
    ragged.warnings = ("uninitialized-read",) if arch == "a2a3" else ()
    yield ragged
    yield Case("TCOLMAX(a, a)", {"a": Tile(a)}, {"a": a.max(0, keepdims=True)})


def arg_cases():
    for name, find, extreme in (("MAX", np.argmax, np.max), ("MIN", np.argmin, np.min)):
        for dtype, cols in ((F32, 50), (F32, 299), (F16, 299)):
            a = cast(random(I8, 8, 480, -20, 20), dtype)  # with ties
            part = a[:5, :cols]
            tiles = {"v": column(dtype, 5), "i": column(U32, 5), "a": Tile(a, (5, cols)),
                     "t": Tile(a, scratch=True)}
            found = {"i": find(part, 1, keepdims=True)}
            yield Case(f"TROWARG{name}(i, a, t)", tiles, found)
            yield Case(f"TROWARG{name}(v, i, a, t)", tiles, {**found, "v": extreme(part, 1, keepdims=True)})
            row = (1, cols)
            tiles = {**tiles, "v": Tile(random(dtype, 1, 480), row), "i": Tile(random(I32, 1, 480), row)}
            found = {"i": find(part, 0, keepdims=True)}
            yield Case(f"TCOLARG{name}(i, a, t)", tiles, found)
            tiles = {**tiles, "i": Tile(random(I16 if dtype == F16 else I32, 1, 480), row)}
            yield Case(f"TCOLARG{name}(v, i, a, t)", tiles, {**found, "v": extreme(part, 0, keepdims=True)})


def histogram_cases():
    def bins(values):
        return np.array([np.bincount(row, minlength=256).cumsum() for row in values])

    a = random(U16, 4, 320, 0, 1024)
    prefixes = random(U8, 32, 1, 0, 4)
    tiles = {"d": Tile(random(U32, 4, 256)), "a": Tile(a, (4, 300)), "p": Tile(prefixes, layout="ColMajor")}
    yield Case("THISTOGRAM<HistByte::BYTE_1>(d, a, p)", tiles, {"d": bins(a[:, :300] >> 8)})
    chosen = [row[row >> 8 == prefix] & 255 for row, prefix in zip(a[:, :300], prefixes)]
    yield Case("THISTOGRAM<HistByte::BYTE_0>(d, a, p)", tiles, {"d": bins(chosen)})
    a = random(U32, 4, 320) & 0x0103FFFF
    tiles = {**tiles, "a": Tile(a), "p": Tile(np.repeat(np.array([[1], [2]], U8), 320, 1))}
    chosen = [row[row >> 16 == 0x0102] >> 8 & 255 for row in a]
    yield Case("THISTOGRAM<HistByte::BYTE_1>(d, a, p)", tiles, {"d": bins(chosen)})


def order_cases(arch):
    """Sums whose results are worked out by hand. In float, 1e8 + 1 is 1e8."""
    def summing(row, result, static=False):
        a = np.tile(np.array(row, F32), (8, 1))
        dst = column(F32, 8, 8, static=static)
        return row_case("SUM", a, a.shape, np.full((8, 1), result), dst=dst, static=static)

    yield summing([1e8, 1, -1e8, 1] * 16, 0)
    # a2a3 adds the two repeats lane by lane, so the large values cancel before they meet the 1.
    yield summing([1e8, 1] + [0] * 62 + [-1e8] + [0] * 63, 1 if arch == "a2a3" else 0)
    # For a static 8 x 1024 tile it sums groups of 8 first, so they do not.
    yield summing([1e8, 1] + [0] * 62 + [-1e8] + [0] * 959, 1 if arch == "a2a3" else 0)
    yield summing([1e8, 1] + [0] * 62 + [-1e8] + [0] * 959, 0, static=True)


@pytest.mark.parametrize("arch", ARCHES)
def test_values(aicsim, arch):
    cases = [*order_cases(arch), *row_cases(arch), *column_cases(arch), *arg_cases()]
    check(aicsim, arch, cases + (list(histogram_cases()) if arch == "a5" else []))
