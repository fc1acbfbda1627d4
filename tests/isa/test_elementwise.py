"""Values of the element-wise instructions against NumPy: ragged, dense and in place."""

import operator

import numpy as np
import pytest
from tile_cases import BF16, F16, F32, I8, I16, I32, I64, U8, U16, U32, U64
from tile_cases import Case, Tile, c_name, cast, check, random, wide

pytestmark = [
    pytest.mark.parametrize("arch", ["a2a3", "a5"]),
    pytest.mark.filterwarnings("ignore::RuntimeWarning"),
]

SHAPE, RAGGED = (4, 160), (3, 134)
REALS = [F32, F16]
SMALL_INTEGERS = [I8, U8, I16, U16, I32, U32]


def on(arch, a2a3, a5):
    return a2a3 if arch == "a2a3" else a5


def with_specials(values):
    if values.dtype.kind not in "iu":
        values[0, :4] = cast([np.inf, -np.inf, np.nan, 0], values.dtype)
    return values


def cases_of(code, formula, dtypes, *, scalar=3, a=(), b=(), in_place=True, ulps=0, spoils=()):
    """`code` may name the tiles d, a, b and tmp and the scalar s. `formula` takes a, b or s, and d."""
    for dtype in dtypes:
        data = {"d": random(dtype, *SHAPE), "a": random(dtype, *SHAPE, *a), "b": random(dtype, *SHAPE, *b)}
        if not a:
            with_specials(data["a"])
        words = code.replace("(", ",").replace(")", "").replace(" ", "").split(",")
        second = wide(data["b"] if "b" in words else cast([scalar], dtype))
        text = f"{c_name(dtype)} s({scalar}); {code}"
        for valid, result in [(RAGGED, "d"), (SHAPE, "a" if in_place else "d")]:
            if valid == SHAPE and dtype != dtypes[0]:
                continue
            tiles = {n: Tile(data[n], valid, scratch=n in spoils) for n in data if n in words}
            if "tmp" in words:
                tiles["tmp"] = Tile(np.zeros((8, 192), U8 if "PRELU" in code else dtype), scratch=True)
            if result == "a":
                del tiles["d"]
            wanted = formula(wide(data["a"]), second, wide(data[result]))[: valid[0], : valid[1]]
            yield Case(text.replace("(d,", f"({result},"), tiles, {result: wanted}, ulps)


def binary(function):
    return lambda a, b, d: function(a, b)


def unary(function):
    return lambda a, b, d: function(a)


def precisely(function):
    return lambda a, b, d: function(a.astype(float), b.astype(float))


def in_float(function):
    return lambda a, b, d: function(a.astype(F32), b.astype(F32), d.astype(F32))


def quotient(a, b):
    if a.dtype.kind == "f":
        return a / b
    return (a - np.fmod(a, b)) // b


def leaky(a, b, d):
    return np.where(a > 0, a, a * b)


def arithmetic(arch):
    factors = REALS + on(arch, [I16, I32], [BF16, I16, U16, I32, U32, I64, U64])
    numbers = factors + on(arch, [], [I8, U8])
    for name, function in [
        ("ADD", np.add),
        ("SUB", np.subtract),
        ("MUL", np.multiply),
        ("MIN", np.minimum),
        ("MAX", np.maximum),
    ]:
        dtypes = factors if name == "MUL" else numbers
        yield from cases_of(f"T{name}(d, a, b)", binary(function), dtypes)
        yield from cases_of(f"T{name}S(d, a, s)", binary(function), dtypes)
    yield from cases_of("TNEG(d, a)", unary(np.negative), factors)
    yield from cases_of("TABS(d, a)", unary(np.abs), REALS + on(arch, [], [I8, I16, I32]))
    yield from cases_of("TRELU(d, a)", unary(lambda a: np.maximum(a, 0)), REALS + [I32])
    yield from cases_of("TLRELU(d, a, s)", leaky, REALS, scalar=0.125)
    yield from cases_of("TPRELU(d, a, b, tmp)", leaky, REALS, in_place=arch == "a5")
    for dtype in [F32, F16, BF16] + SMALL_INTEGERS + on(arch, [], [I64]):
        yield from cases_of("TEXPANDS(d, s)", lambda a, s, d: np.full_like(a, s), [dtype], in_place=False)


def functions(arch):
    yield from cases_of("TEXP(d, a)", precisely(lambda a, _: np.exp(a)), REALS, ulps=1)
    yield from cases_of("TLOG(d, a)", precisely(lambda a, _: np.log(a)), REALS, ulps=1)
    yield from cases_of("TSQRT(d, a)", unary(np.sqrt), REALS)
    yield from cases_of("TRSQRT(d, a)", precisely(lambda a, _: 1 / np.sqrt(a)), REALS, ulps=1)
    yield from cases_of("TRSQRT(d, a, tmp)", unary(lambda a: 1 / np.sqrt(a)), REALS)
    a5 = arch == "a5"
    # a2a3 goes through a logarithm, whose rounding the exponent magnifies.
    form = {"in_place": a5, "ulps": 1 if a5 else 32}
    yield from cases_of("TPOW(d, a, b, tmp)", precisely(np.power), [F32], a=(0.1, 4), **form)
    yield from cases_of("TPOWS(d, a, s, tmp)", precisely(np.power), [F32], **form)
    yield from cases_of("TPOW(d, a, b, tmp)", binary(np.power), [I32, U8], b=(0, 9))


def quotients(arch):
    a5 = arch == "a5"
    yield from cases_of(
        "TDIV(d, a, b)", binary(quotient), REALS + on(arch, [], [I16, U32, I64]), a=(1, 99), b=(1, 9)
    )
    yield from cases_of("TDIVS(d, a, s)", binary(quotient), REALS + [I16, I32], a=(-99, -1), in_place=a5)
    yield from cases_of(
        "TDIVS(d, s, a)",
        binary(lambda a, s: quotient(s, a)),
        REALS + [I16, I32],
        scalar=1000,
        a=(-99, -1),
        in_place=a5,
    )
    yield from cases_of("TRECIP(d, a)", unary(lambda a: 1 / a), REALS, a=(0.01, 9), in_place=a5)
    if not a5:
        a = random(F32, *SHAPE)
        yield Case("TDIVS(a, a, 3.f)", {"a": Tile(a)}, {"a": a * (np.float32(1) / np.float32(3))})

    for dtype, tiny in [(F32, 2.0**-127), (F16, 2.0**-15)]:
        tiles = {"d": Tile(np.zeros((1, 16), dtype)), "a": Tile(np.full((1, 16), tiny, dtype))}
        flushed = a5 and dtype == F32
        yield Case("TRECIP(d, a)", tiles, {"d": np.full((1, 16), np.inf if flushed else 1 / tiny)})
        yield Case("TRECIP<RecipAlgorithm::HIGH_PRECISION>(d, a)", tiles, {"d": np.full((1, 16), 1 / tiny)})

    ranges = {"a": (-99, 99), "b": (1, 9), "in_place": a5}
    for code in ["TFMOD(d, a, b)", "TFMODS(d, a, s)"]:
        yield from cases_of(code, binary(lambda a, b: a - np.trunc(a / b) * b), [F32], **ranges)
        yield from cases_of(code, binary(np.fmod), on(arch, [], [I16, I32]), **ranges)
    for code in ["TREM(d, a, b, tmp)", "TREMS(d, a, s, tmp)"]:
        yield from cases_of(code, binary(lambda a, b: a - np.floor(a / b) * b), [F32], **ranges)
        yield from cases_of(code, binary(np.remainder), [I32], spoils=on(arch, ["b"], []), **ranges)
    if a5:
        # The rest is 3 - 2^-12, which lies nearer to 3 than to the half below it.
        halves = {n: Tile(np.full((1, 16), x, F16)) for n, x in {"d": 0, "a": -(2.0**-12), "b": 3}.items()}
        for code in ["TREM(d, a, b, b)", "TREMS<RemSAlgorithm::HIGH_PRECISION>(d, a, half(3), b)"]:
            yield Case(code, halves, {"d": np.full((1, 16), 3 - 2.0**-9)})
        yield from cases_of("TREM(d, a, b, tmp)", binary(np.fmod), [I64], b=(-3, 4))
        yield from cases_of(
            "TFMOD<FmodAlgorithm::HIGH_PRECISION>(d, a, b)", binary(np.fmod), [F32], a=(0, 1e9)
        )


def bitwise(arch):
    a5 = arch == "a5"
    for name, function, tmp in [
        ("AND", operator.and_, ""),
        ("OR", operator.or_, ""),
        ("XOR", operator.xor, ", tmp"),
    ]:
        yield from cases_of(f"T{name}(d, a, b{tmp})", binary(function), SMALL_INTEGERS)
        yield from cases_of(
            f"T{name}S(d, a, s{tmp})", binary(function), [I32, U16, I8], scalar=90, in_place=a5
        )
    yield from cases_of("TNOT(d, a)", unary(np.invert), SMALL_INTEGERS)
    for name, function in [("SHL", np.left_shift), ("SHR", np.right_shift)]:
        yield from cases_of(
            f"T{name}(d, a, b)", binary(function), SMALL_INTEGERS + on(arch, [], [I64]), b=(0, 8)
        )
        yield from cases_of(
            f"T{name}S(d, a, s)", binary(function), [I16, U16, I32, U32] + on(arch, [], [U64])
        )
        yield from cases_of(f"T{name}(d, a, b)", lambda a, b, d: function(a, b & 63), on(arch, [], [I64]))


def fused(arch):
    def accumulate(a, b, d):
        return a * b + d

    yield from cases_of("TAXPY(d, a, s)", on(arch, accumulate, in_float(accumulate)), REALS)
    yield from cases_of("TMULADDDST(d, a, b)", accumulate, REALS)
    yield from cases_of("TFUSEDMULADD(d, a, b)", lambda a, b, d: a * d + b, REALS)
    yield from cases_of("TFUSEDMULADDRELU(d, a, b)", lambda a, b, d: np.maximum(a * d + b, 0), REALS)
    yield from cases_of("TSUBRELU(d, a, b)", binary(lambda a, b: np.maximum(a - b, 0)), REALS)

    def mixed(code, to, source, formula, scratch=False):
        d, a, b = random(to, *SHAPE), random(source, *SHAPE, -99, 99), random(source, *SHAPE, -99, 99)
        tiles = {
            "d": Tile(d, RAGGED),
            "a": Tile(a, RAGGED, scratch=scratch),
            "b": Tile(b, RAGGED, scratch=scratch),
            "tmp": Tile(np.zeros(SHAPE, I32), scratch=True),
        }
        wanted = formula(a.astype(F32), b.astype(F32), d)[: RAGGED[0], : RAGGED[1]]
        return Case(code, tiles, {"d": np.minimum(np.rint(wanted), 127) if to == I8 else wanted})

    yield mixed("TAXPY(d, a, half(3))", F32, F16, lambda a, b, d: a * 3 + d)
    for to, source in [(F16, F32), (I8, F16), (I8, I16)]:
        yield mixed("TADDRELUCONV(d, a, b)", to, source, lambda a, b, d: np.maximum(a + b, 0))
        yield mixed("TSUBRELUCONV(d, a, b)", to, source, lambda a, b, d: np.maximum(a - b, 0))
    large = {"d": Tile(np.zeros((1, 16), F16)), "a": Tile(np.full((1, 16), 4e4, F32))}
    yield Case("TADDRELUCONV(d, a, a)", large, {"d": np.full((1, 16), np.inf)})
    yield mixed(
        "TADDDEQRELU(d, a, b, 0.3f, tmp)",
        F16,
        I32,
        lambda a, b, d: np.maximum((a + b) * np.float32(0.3), 0),
        scratch=arch == "a2a3",
    )


def packed(bits):
    return np.packbits(bits, axis=1, bitorder="little")


def masks(arch):
    modes = {
        "EQ": operator.eq,
        "NE": operator.ne,
        "LT": operator.lt,
        "LE": operator.le,
        "GT": operator.gt,
        "GE": operator.ge,
    }
    for dtype in REALS + on(arch, [I32], [I32, BF16, U8, U64]):
        a, b = (with_specials(cast(random(U8, 4, 256, 1, 5), dtype)) for _ in range(2))
        for mode, function in list(modes.items())[: 2 if (arch, dtype) == ("a2a3", I32) else None]:
            tiles = {"m": Tile(random(U8, 4, 32), (3, 32)), "a": Tile(a, (3, 256)), "b": Tile(b, (3, 256))}
            yield Case(
                f"TCMP(m, a, b, CmpMode::{mode})", tiles, {"m": packed(function(wide(a), wide(b))[:3])}
            )
            yield Case(
                f"TCMPS(m, a, {c_name(dtype)}(2), CmpMode::{mode})",
                tiles,
                {"m": packed(function(wide(a), 2)[:3])},
            )
    a, b = random(F32, 4, 128), random(F32, 1, 8)
    yield Case(
        "TCMPS(m, a, b, CmpMode::LT)",
        {"m": Tile(random(U8, 4, 32)), "a": Tile(a), "b": Tile(b)},
        {"m": packed(a < b[0, 0])},
    )

    for dtype in REALS + [I32] + on(arch, [], [U8, I64]):
        a, b, mask = random(dtype, *SHAPE), random(dtype, *SHAPE), random(U8, 4, 32)
        chosen = np.unpackbits(mask, axis=1, bitorder="little")[: RAGGED[0], : RAGGED[1]]
        tiles = {
            "d": Tile(random(dtype, *SHAPE), RAGGED),
            "m": Tile(mask),
            "a": Tile(a, RAGGED),
            "b": Tile(b, RAGGED),
            "tmp": Tile(np.zeros((1, 32), U8), scratch=True),
        }
        a, b = a[: RAGGED[0], : RAGGED[1]], b[: RAGGED[0], : RAGGED[1]]
        yield Case("TSEL(b, m, a, b, tmp)", tiles, {"b": np.where(chosen, a, b)})
        yield Case(
            f"TSELS(d, m, a, tmp, {c_name(dtype)}(7))", tiles, {"d": np.where(chosen, a, dtype.type(7))}
        )


def test_values(aicsim, arch):
    families = [arithmetic, functions, quotients, bitwise, fused, masks]
    check(aicsim, arch, [case for family in families for case in family(arch)])
