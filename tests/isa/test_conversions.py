"""TCVT, TQUANT and TDEQUANT against NumPy."""

import numpy as np
import pytest
from tile_cases import BF16, F16, F32, I8, I16, I32, I64, U8, U16, U32
from tile_cases import Case, Tile, cast, check, opaque, random, wide

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")

SHAPE, RAGGED = (4, 160), (3, 134)
E4M3, E5M2, E2M1 = opaque("float8_e4m3_t"), opaque("float8_e5m2_t"), opaque("float4_e2m1x2_t")

WHOLE = {
    "RINT": np.rint,
    "ROUND": lambda x: np.trunc(x + np.copysign(0.5, x)),
    "FLOOR": np.floor,
    "CEIL": np.ceil,
    "TRUNC": np.trunc,
}


def grid(fraction_bits, bias, count):
    """The first `count` non-negative values of a format, in the order of their codes."""
    exponent, fraction = np.divmod(np.arange(count), 2**fraction_bits)
    return (fraction / 2**fraction_bits + (exponent > 0)) * 2.0 ** (np.maximum(exponent, 1) - bias)


GRIDS = {
    F16: grid(10, 15, 0x7C00),
    BF16: grid(7, 127, 0x7F80),
    E4M3: grid(3, 7, 0x7F),
    E5M2: grid(2, 15, 0x7C),
    E2M1: grid(1, 1, 8),
}


def encode(values, dtype, mode="RINT"):
    """Rounds the place of each value on the format's grid, which also saturates."""
    steps = GRIDS[dtype]
    place = np.copysign(np.interp(np.abs(values), steps, np.arange(len(steps))), values)
    if mode == "ODD":
        codes = np.abs(np.trunc(place)).astype(int) | (place != np.trunc(place))
    else:
        codes = np.abs(WHOLE[mode](place)).astype(int)
    if dtype == E2M1:
        codes |= np.signbit(values) * 8
        return (codes[:, ::2] | codes[:, 1::2] << 4).astype(U8).view(dtype)
    return (codes | np.signbit(values) << 8 * dtype.itemsize - 1).astype(f"u{dtype.itemsize}").view(dtype)


def convert(source, to, wanted, options="RoundMode::CAST_RINT"):
    tiles = {
        "d": Tile(random(U8, SHAPE[0], SHAPE[1] * to.itemsize).view(to), RAGGED),
        "a": Tile(source, RAGGED),
    }
    if "tmp" in options:
        tiles["tmp"] = Tile(np.zeros(SHAPE, I32), scratch=True)
    return Case(f"TCVT(d, a, {options})", tiles, {"d": wanted[: RAGGED[0], : RAGGED[1]]})


def roundings():
    quarters = random(I16, *SHAPE, -400, 400) / 4
    fine = np.concatenate([random(F32, 4, 80, -6.5e4, 6.5e4), random(I16, 4, 80).astype(F32)], axis=1)
    for mode, whole in WHOLE.items():
        option = f"RoundMode::CAST_{mode}"
        for source, to in [
            (F32, F32),
            (F32, I32),
            (F32, I64),
            (F32, I16),
            (F16, I32),
            (F16, I8),
            (BF16, I32),
        ]:
            values = cast(quarters, source)
            yield convert(values, to, whole(wide(values).astype(float)), option)
        for to in [F16, BF16]:
            yield convert(fine, to, encode(fine, to, mode), option)
        shorts = random(I16, *SHAPE)
        yield convert(shorts, F16, encode(shorts.astype(float), F16, mode), option)
    yield convert(fine, F16, encode(fine, F16, "ODD"), "RoundMode::CAST_ODD")
    yield convert(fine, I32, np.trunc(fine), "RoundMode::CAST_NONE")
    yield convert(fine, BF16, cast(fine, BF16), "RoundMode::CAST_NONE")


def ranges(arch):
    exact = [(F16, F32), (BF16, F32), (I8, F16), (U8, F16), (I16, F32), (I32, F32), (I64, F32), (I32, I64)]
    for source, to in exact + ([(I8, I32), (U8, U16), (I16, I32), (BF16, F16)] if arch == "a5" else []):
        values = random(source, *SHAPE)
        yield convert(values, to, cast(values, to))

    def clipped(values, to):
        return np.clip(values, np.iinfo(to).min, np.iinfo(to).max)

    for source, to in [(F16, I8), (F16, U8), (F32, I16), (I32, I16), (I64, I32)]:
        values = cast(np.rint(random(F32, *SHAPE, -1, 1) * 3 * np.iinfo(to).max), source)
        yield convert(values, to, values.astype(I64))
        yield convert(values, to, values.astype(I64), "tmp, RoundMode::CAST_RINT, SaturationMode::OFF")
        yield convert(values, to, clipped(values.astype(I64), to), "RoundMode::CAST_RINT, SaturationMode::ON")
    for source, to in [(U32, U8), (I32, U16), (I16, U32)] if arch == "a5" else []:
        values = random(source, *SHAPE)
        yield convert(values, to, clipped(values.astype(I64), to))

    large = np.resize(np.array([1e10, -1e10, np.inf, np.nan], F32), SHAPE)
    yield convert(large, I32, np.resize([2**31 - 1, -(2**31), 2**31 - 1, 0], SHAPE))
    yield convert(large, F16, large)
    yield convert(large, F16, large, "RoundMode::CAST_RINT, SaturationMode::OFF")

    values = random(F32, 4, 128)
    halves = np.concatenate([values.astype(F16).view(F32).ravel(), values.ravel()[256:]]).reshape(4, 128)
    yield Case(
        "TCVT(d, a, RoundMode::CAST_RINT)",
        {"a": Tile(values), "d": Tile(values.astype(F16), at=("a", 0))},
        {"a": halves},
    )


def small_formats(arch):
    if arch == "a2a3":
        values = random(I8, 4, 64, -8, 8)
        nibbles = (values[:, ::2] & 15 | values[:, 1::2] << 4).view(opaque("int4b_t"))
        halves = Tile(values.astype(F16))
        yield Case(
            "TCVT(d, a, RoundMode::CAST_RINT)",
            {"d": Tile(np.zeros_like(nibbles), (4, 64)), "a": halves},
            {"d": nibbles},
        )
        yield Case(
            "TCVT(d, a, RoundMode::CAST_RINT)",
            {"d": Tile(np.zeros((4, 64), F16)), "a": Tile(nibbles)},
            {"d": halves.data},
        )
        return
    for dtype in [E4M3, E5M2]:
        values = random(F32, *SHAPE, -400, 400)
        yield convert(values, dtype, encode(values, dtype))
        codes = random(U8, *SHAPE, 0, len(GRIDS[dtype]))
        yield convert(codes.view(dtype), F32, GRIDS[dtype][codes])
    values = random(BF16, 4, 64)
    nibbles = encode(wide(values), E2M1)
    yield Case(
        "TCVT(d, a, RoundMode::CAST_RINT)",
        {"d": Tile(np.zeros_like(nibbles), cols=64), "a": Tile(values)},
        {"d": nibbles},
    )
    cleared = np.where(np.arange(32) < 16, nibbles.view(U8), 0).astype(U8).view(E2M1)
    tiles = {"d": Tile(random(U8, 4, 32).view(E2M1), (3, 33), cols=64), "a": Tile(values, (3, 33))}
    yield Case("TCVT(d, a, RoundMode::CAST_RINT)", tiles, {"d": cleared[:3]})


def column(values):
    return Tile(values, (RAGGED[0], 1), layout="ColMajor")


def row_scales(arch):
    scale, offset = random(F32, 8, 1, 1, 30), random(F32, 8, 1, 0, 99)
    for kind, to, shift in [("SYM", I8, 0), ("ASYM", U8, offset[:4])]:
        values = random(F32, *SHAPE)
        tiles = {
            "d": Tile(random(to, *SHAPE), RAGGED),
            "a": Tile(values, RAGGED, scratch=arch == "a2a3"),
            "s": column(scale),
            "o": column(offset),
            "tmp": Tile(values, scratch=True),
        }
        wanted = np.clip(np.rint(values * scale[:4] + shift), np.iinfo(to).min, np.iinfo(to).max)
        yield Case(
            f"TQUANT<QuantType::INT8_{kind}>(d, a, s, tmp{', &o' if kind == 'ASYM' else ''})",
            tiles,
            {"d": wanted[: RAGGED[0], : RAGGED[1]]},
        )
    for source in [I8, I16]:
        values = random(source, *SHAPE)
        tiles = {
            "d": Tile(random(F32, *SHAPE), RAGGED),
            "a": Tile(values, RAGGED),
            "s": column(scale),
            "o": column(offset),
        }
        yield Case(
            "TDEQUANT(d, a, s, o)",
            tiles,
            {"d": ((values - offset[:4]) * scale[:4])[: RAGGED[0], : RAGGED[1]]},
        )


def microscaling(source, to, algorithm, axis):
    values = cast(random(F32, 64, 64) * 2.0 ** random(I8, 64, 1, -6, 6), source)
    groups = (
        np.abs(wide(values).astype(float)).reshape((64, 2, 32) if axis else (2, 32, 64)).max(axis=axis + 1)
    )
    largest = GRIDS[to][-1]
    if algorithm == "Ocp":
        exponents = np.floor(np.log2(groups)) - np.floor(np.log2(largest))
    else:
        exponents = np.ceil(np.log2(groups / largest))
    codes = encode(wide(values) / np.repeat(2**exponents, 32, axis), to)
    exponents = (exponents + 127).reshape((1, -1) if axis else (2, 64))
    scratch = Tile(np.zeros(exponents.shape, source), scratch=True)
    tiles = {
        "d": Tile(np.zeros_like(codes), cols=64),
        "a": Tile(values),
        "e": Tile(np.zeros(exponents.shape, U8)),
        "m": scratch,
        "s": scratch,
    }
    name = algorithm + ("MxFp8E4M3" if to == E4M3 else "MxFp4E2M1")
    return Case(f"TQUANT<{axis}, MxQuantAlg::{name}>(d, a, &e, &m, &s)", tiles, {"d": codes, "e": exponents})


@pytest.mark.parametrize("arch", ["a2a3", "a5"])
def test_values(aicsim, arch):
    cases = [*roundings(), *ranges(arch), *small_formats(arch), *row_scales(arch)]
    if arch == "a5":
        cases += [
            microscaling(source, to, algorithm, axis)
            for source, to in [(F32, E4M3), (F16, E4M3), (BF16, E2M1)]
            for algorithm in ["Ocp", "Nv"]
            for axis in [0, 1]
        ]
    check(aicsim, arch, cases)
