"""What happens inside the instructions that move data across elements: temporaries, hidden scratch, barriers
and flags, and where undefined elements go."""

import numpy as np
import pytest
from tile_cases import BF16, F32, I32, U32, Case, Tile, check, random

RACE, REUSE, UNDEFINED = ("race",), ("event-reuse",), ("uninitialized-read",)
OVERLAP, INVALID = ("operand-overlap",), ("invalid-instruction",)
HOLD_FLAG = "set_flag(PIPE_V, PIPE_S, EVENT_ID0); {}; wait_flag(PIPE_V, PIPE_S, EVENT_ID0)"
BARRIER = "pipe_barrier(PIPE_ALL)"


def tile(shape=(8, 64), valid=None, dtype=F32, **more):
    """Its values are not compared, so any fault comes from a finding."""
    return Tile(random(dtype, *shape, 0, 8), valid, scratch=True, **more)


def column(valid=8, **more):
    return tile((8, 1), (valid, 1), layout="ColMajor", **more)


def case(code, errors=(), warnings=(), **tiles):
    usual = {"a": tile(), "b": tile(), "t": tile((32, 64)), "c": column(), "i": tile(dtype=I32)}
    return Case(code, {**usual, **tiles}, errors=errors, warnings=warnings)


def reading(name, element):
    return f"; {BARRIER}; {name}.GetValue({element})"


def both_targets():
    for code, tiles in [
        ("TROWSUM(c, a, t)", {"a": tile(dtype=BF16), "c": tile((16, 1), (8, 1), BF16, layout="ColMajor")}),
        ("TROWEXPANDMUL(b, a, f)", {"f": tile((8, 16), (8, 1))}),
        ("TROWEXPANDMUL(b, a, c)", {"a": tile(valid=(8, 60))}),
        ("TPARTADD(b, a, f)", {"a": tile(valid=(4, 64)), "f": tile(valid=(8, 32))}),
        ("TSORT32(t, a, i)", {"a": tile(valid=(8, 40)), "t": tile((8, 128)), "i": tile(dtype=U32)}),
    ]:
        yield case(code, INVALID, **tiles)
    yield case("TGATHER(a, a, i, i)", OVERLAP)
    yield case("TSCATTER(a, a, i)", OVERLAP)
    yield case("TCONCAT(b, f, g)", OVERLAP, f=tile(valid=(8, 32)), g=tile(valid=(8, 32), at=("b", 0)))
    yield case("TTRANS(f, f, t)", OVERLAP, f=tile((8, 8)))
    yield case("TROWMAX(f, a, t)", OVERLAP, f=column(at=("a", 7 * 256)))
    yield case("TROWEXPANDADD(f, a, c)", OVERLAP, f=tile(at=("a", 32)))
    yield case("TGATHER(b, a, i, i)", ("out-of-bounds",), i=Tile(np.full((8, 64), 1 << 20, I32)))
    yield case("TCOLSUM(b, f)", ("ub-misaligned",), f=tile(at=("t", 4)))
    yield case("TROWSUM(f, a, t)", f=column(at=("b", 4)))

    for dtype, errors in ((I32, ()), (F32, UNDEFINED)):
        yield case("TSUB(u, u, u)" + reading("u", 0), errors, u=tile(dtype=dtype, undefined=True))

    # Only the first 4 rows and 32 columns of `u` are defined.
    known = f"u.SetValidShape(4, 32); TEXPANDS(u, 1.0f); {BARRIER}; u.SetValidShape(8, 64); "
    for code, sound, spoiled, tiles in [
        ("u.SetValidShape(8, 32); TROWSUM(d, u, t)", 3, 4, {"d": column()}),
        ("u.SetValidShape(4, 64); TCOLMAX(d, u)", 31, 32, {}),
        ("TROWEXPANDMUL(d, u, c)", 3 * 64 + 31, 3 * 64 + 32, {}),
        ("u.SetValidShape(1, 64); TCOLEXPANDADD(d, a, u)", 7 * 64 + 31, 32, {}),
        ("TTRANS(d, u, t)", 31 * 16 + 3, 31 * 16 + 4, {"d": tile((64, 16))}),
        ("TGATHER(d, u, i, i)", 63, 64, {"i": Tile(np.arange(512, dtype=I32).reshape(8, 64) // 2)}),
        ("TSORT32(d, u, i)", 63, 64, {"d": tile((8, 128)), "i": tile(dtype=U32)}),
    ]:
        for element, errors in ((sound, ()), (spoiled, UNDEFINED)):
            yield case(known + code + reading("d", element), errors,
                       **{"d": tile(), "u": tile(undefined=True), **tiles})


def differing(a2a3):
    def on_a2a3(rules):
        return rules if a2a3 else ()

    wide = {"a": tile((8, 128)), "t": tile((8, 128))}
    yield case("TROWSUM(c, a, t)" + reading("t", 0))
    yield case("TROWSUM(c, a, t)" + reading("t", 0), on_a2a3(UNDEFINED), **wide)
    yield case("TROWSUM(c, a, t)" + reading("t", 64), **wide)
    yield case("TROWMAX(c, a, t)", on_a2a3(INVALID), a=tile((8, 128)), t=tile((8, 8)))
    yield case("TTRANS(f, a, t)", on_a2a3(INVALID), a=tile(valid=(0, 64)), f=tile((64, 16)))
    yield case("TROWMAX(c, a, f)", on_a2a3(OVERLAP), **wide, f=tile((8, 128), at=("a", 512)))

    at_scratch = f"TASSIGN(b, 184 * 1024); TEXPANDS(b, 1.0f); {BARRIER}; "
    yield case(at_scratch + "TROWEXPANDMUL(a, a, c)" + reading("b", 63), on_a2a3(UNDEFINED))
    yield case(at_scratch + "TROWEXPANDMUL(a, a, c)" + reading("b", 64))
    yield case(at_scratch + "TROWEXPANDMUL(a, a, c, t)" + reading("b", 63))
    yield case(at_scratch + "TROWEXPANDMUL(b, b, c)", on_a2a3(OVERLAP))
    yield case("TROWEXPANDMUL(a, a, c); TROWEXPANDMUL(b, b, c)")

    # A row reduction ends with a barrier. A broadcast has its only one after it has read the column.
    yield case("TROWMAX(c, a, t); TROWEXPANDSUB(a, a, c)")
    yield case("TADD(a, b, b); TROWEXPANDSUB(a, a, c)")
    yield case("TROWEXPANDSUB(a, a, c); TROWSUM(c, a, t)", on_a2a3(RACE))
    yield case("TADD(f, f, f); TROWEXPANDSUB(a, a, c)", on_a2a3(RACE), f=tile((1, 8), at=("c", 0)))
    yield case("TADD(a, b, b); TGATHER(t, a, i, i)", t=tile())
    yield case("TADD(i, i, i); TGATHER(t, a, i, i)", on_a2a3(RACE), t=tile())

    # Paths through the scalar unit take flag 0 from V to S.
    yield case(HOLD_FLAG.format("TROWPROD(c, a, t)"), on_a2a3(REUSE))
    yield case(HOLD_FLAG.format("TTRANS(f, a, t)"), on_a2a3(REUSE), f=tile((64, 8)))
    # Their hidden wait takes the kernel's flag, so their own steps are left unordered.
    for code in ("TROWEXPAND(a, c)", "TSCATTER(b, a, i)"):
        yield case(HOLD_FLAG.format(code), on_a2a3(REUSE + RACE))
    yield case(HOLD_FLAG.format("TTRANS(f, a, t)"), f=tile((64, 16)))
    yield case(HOLD_FLAG.format("TROWSUM(c, a, t)"))
    yield case("TROWEXPAND(a, c); a.GetValue(7 * 64)", RACE)
    yield case("TROWEXPAND(a, c); a.GetValue(0)", () if a2a3 else RACE)
    halves = {"f": tile(valid=(8, 5)), "g": tile(valid=(8, 59))}
    yield case("TCONCAT(b, f, g); TADD(a, b, b)", on_a2a3(RACE), **halves)
    yield case("TCI<decltype(f), int32_t, 0>(f, 0); TADD(f, f, f)", RACE, f=tile((1, 64), dtype=I32))


@pytest.mark.parametrize("arch", ["a2a3", "a5"])
def test_findings(aicsim, arch):
    check(aicsim, arch, [*both_targets(), *differing(arch == "a2a3")])
