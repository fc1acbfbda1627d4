"""No instruction silently ignores a layout or a pitch: it gives the values that it gives on dense operands,
or a finding, or it is refused. The other tests of this folder hold those values against NumPy."""

import itertools
import re
from dataclasses import replace

import numpy as np
import pytest
from tile_cases import F16, F32, I8, I16, I32, U8, U16, U32, Case, Program, Tile, random

SKIPS_AT = 32 << 20


def tile(rows=8, cols=64, dtype=F32, low=1, high=9, layout="RowMajor"):
    return Tile(random(dtype, rows, cols, low, high), layout=layout, static=True)


def tiles(names, **options):
    return {name: tile(**options) for name in names}


def column(dtype=F32):
    return tile(8, 1, dtype, layout="ColMajor")


def scratch(rows=16, cols=128, dtype=F32):
    return replace(tile(rows, cols, dtype), scratch=True)


def narrowed(one, rows, cols):
    return replace(one, valid=(rows, cols))


def elementwise_calls():
    shorts = {"rows": 16, "dtype": I16}
    for name in "TABS TNEG TRELU TEXP TLOG TRECIP TSQRT TRSQRT TMOV".split():
        yield f"{name}(d, a)", tiles("da")
    for name in (
        "TADD TSUB TMUL TMIN TMAX TDIV TFMOD TSUBRELU TFUSEDMULADD TFUSEDMULADDRELU TMULADDDST TMADD "
        "TMULA TPARTADD TPARTMUL TPARTMAX TPARTMIN"
    ).split():
        yield f"{name}(d, a, b)", tiles("dab")
    for name in "TADDS TSUBS TMULS TMINS TMAXS TDIVS TFMODS TAXPY TLRELU".split():
        yield f"{name}(d, a, 3.0f)", tiles("da")
    for name in "TAND TOR TSHL TSHR".split():
        yield f"{name}(d, a, b)", tiles("dab", **shorts)
    for name in "TANDS TORS TSHLS TSHRS".split():
        yield f"{name}(d, a, 3)", tiles("da", **shorts)
    for name in "TREM TPOW".split():
        yield f"{name}(d, a, b, t)", {**tiles("dab"), "t": scratch()}
        yield f"{name}S(d, a, 3.0f, t)", {**tiles("da"), "t": scratch()}
    half = tile(16, dtype=F16)
    for name in "TADDRELUCONV TSUBRELUCONV".split():
        yield f"{name}(d, a, b)", {"d": half, **tiles("ab", rows=16)}
    yield "TNOT(d, a)", tiles("da", **shorts)
    yield "TXOR(d, a, b, t)", {**tiles("dab", **shorts), "t": scratch(16, 64, I16)}
    yield "TXORS(d, a, 3, t)", {**tiles("da", **shorts), "t": scratch(16, 64, I16)}
    yield "TPRELU(d, a, b, t)", {**tiles("dab", low=-4), "t": scratch(16, 32, U8)}
    yield "TEXPANDS(d, 3.0f)", tiles("d")
    yield "TCVT(d, a, RoundMode::CAST_RINT)", {"d": half, "a": tile(16)}
    yield "TADDDEQRELU(d, a, b, 0.5f, t)", {"d": half, **{name: scratch(16, 64, I32) for name in "abt"}}
    mask = narrowed(tile(8, 32, U8, 0, 255), 8, 8)
    yield "TCMP(d, a, b, CmpMode::LT)", {"d": mask, **tiles("ab")}
    yield "TCMPS(d, a, 4.0f, CmpMode::LT)", {"d": mask, "a": tile()}
    yield "TSEL(d, m, a, b, t)", {**tiles("dab"), "m": mask, "t": scratch(1, 32, U8)}
    yield "TSELS(d, m, a, t, 2.0f)", {**tiles("da"), "m": mask, "t": scratch(1, 32)}
    yield "TDEQUANT(d, a, s, o)", {
        "d": tile(16),
        "a": tile(**shorts),
        **{n: tile(16, 1, layout="ColMajor") for n in "so"},
    }
    yield "TQUANT<QuantType::INT8_SYM>(d, a, s, t)", {
        "t": scratch(32, 64),
        "d": tile(32, dtype=I8),
        "a": replace(tile(32), scratch=True),
        "s": tile(32, 1, layout="ColMajor"),
    }


def other_calls():
    for name in "SUM PROD MAX MIN".split():
        yield f"TROW{name}(d, a, t)", {"d": column(), "a": tile(), "t": scratch()}
        yield f"TCOL{name}(d, a)", {"d": tile(1), "a": tile()}
    for name in "MAX MIN".split():
        yield f"TROWARG{name}(d, a, t)", {"d": column(U32), "a": tile(), "t": scratch()}
        yield f"TCOLARG{name}(d, a, t)", {"d": tile(1, dtype=U32), "a": tile(), "t": scratch()}
        yield f"TPARTARG{name}(d, a, b, i, j, k)", {**tiles("dab"), **tiles("ijk", dtype=I32)}
    for name in "ADD SUB MUL DIV MAX MIN EXPDIF".split():
        yield f"TROWEXPAND{name}(d, a, c)", {**tiles("da"), "c": column()}
        yield f"TCOLEXPAND{name}(d, a, r)", {**tiles("da"), "r": tile(1)}
    padded = (
        "Tile<TileType::Vec, float, decltype(d)::Rows, decltype(d)::Cols, decltype(d)::BFractal, 8, 64, "
        "SLayout::NoneBox, 512, PadValue::Zero> p; TASSIGN(p, (uint64_t)d.data())"
    )
    for name in ("TFILLPAD", "TFILLPAD_EXPAND"):
        yield f"{padded}; {name}(p, a)", {"d": tile(), "a": narrowed(tile(), 5, 40)}
    yield f"{padded}; TFILLPAD_INPLACE(p, d)", {"d": narrowed(tile(), 5, 40)}
    places = Tile(np.random.default_rng(1).permutation(512).reshape(8, 64).astype(U32), static=True)
    offsets = Tile((np.arange(64).reshape(8, 8)[::-1] * 32).astype(U32), static=True)
    yield "TROWEXPAND(d, c)", {"d": tile(), "c": narrowed(tile(8, 8), 8, 1)}
    yield "TCOLEXPAND(d, r)", {"d": tile(), "r": tile(1)}
    yield "TPAIRREDUCESUM(d, a)", {name: replace(tile(), static=False) for name in "da"}
    yield "TTRANS(d, a, t)", {"d": tile(64, 16), "a": tile(16, 64), "t": scratch(64, 64)}
    yield "TCONCAT(d, a, b)", {"d": tile(8, 128), **tiles("ab")}
    yield "TEXTRACT(d, a, 8, 16)", {"d": tile(8, 32), "a": tile(16, 64)}
    yield "TINSERT(d, a, 8, 16)", {"d": tile(16, 64), "a": tile(8, 32)}
    yield "TINTERLEAVE(d, e, a, b)", tiles("deab")
    yield "TDEINTERLEAVE(d, e, a, b)", tiles("deab")
    yield "TGATHER(d, flat, i, t)", {"d": tile(), "flat": tile(), "i": places, "t": scratch(8, 64, U32)}
    yield "TGATHER<decltype(d), decltype(a), MaskPattern::P0101>(d, a)", {"d": tile(8, 32), "a": tile()}
    yield "TGATHERB(d, flat, i)", {"d": tile(), "flat": tile(), "i": offsets}
    yield "TSCATTER(flat, a, i)", {"flat": tile(), "a": tile(), "i": places}
    yield "TSORT32(d, a, i)", {"d": tile(8, 128), "a": tile(), "i": places}
    yield "TCI<decltype(d), int32_t, 0>(d, 5)", {"d": tile(1, dtype=I32)}
    yield "TTRI<decltype(d), 0>(d, 0)", tiles("d")
    yield "THISTOGRAM<HistByte::BYTE_1>(d, a, i)", {
        "d": tile(8, 256, U32),
        "a": tile(8, 128, U16, 0, 60000),
        "i": narrowed(tile(32, 1, U8, layout="ColMajor"), 8, 1),
    }


CALLS = [*elementwise_calls(), *other_calls()]


def laid_out(one, layout, spare):
    """The same valid elements in a tile whose rows or columns are `spare` elements further apart."""
    unit = 32 // one.data.itemsize
    shape = list(one.data.shape)
    axis = 1 if layout == "RowMajor" else 0
    shape[axis] = -(-shape[axis] // unit) * unit + spare
    data = random(one.data.dtype, *shape, 1, 9)
    data[: one.data.shape[0], : one.data.shape[1]] = one.data
    return replace(one, data=data, layout=layout, valid=one.valid or one.data.shape)


def variants_of(operands):
    """Each operand alone, and then all together. Indices count the elements of `flat` as they lie."""
    names = [name for name in operands if name not in ("t", "flat")]
    for group in [*([name] for name in names), *([names] if len(names) > 1 else [])]:
        for turns in (False, True):
            changed = dict(operands)
            for name in group:
                one = operands[name]
                other = "ColMajor" if one.layout == "RowMajor" else "RowMajor"
                changed[name] = laid_out(one, other, 0) if turns else laid_out(one, one.layout, 32)
            yield changed


def run_what_is_modelled(aicsim, program, cases, *options):
    """A case that is refused is left out, and the kernel run again."""
    skips = np.zeros(SKIPS_AT + len(cases), U8)
    while True:
        run = aicsim.run(
            "\n".join(program.lines),
            "--core",
            "vector",
            *options,
            save=["out"],
            args={"in": np.frombuffer(program.input, U8), "out": skips},
        )
        obstacle = run.kernel.get("obstacle")
        if not obstacle:
            return run, {id(case) for case, is_skipped in zip(cases, skips[SKIPS_AT:]) if is_skipped}
        assert obstacle["cause"] == "unsupported", run.output
        refused = program.case_at_line[obstacle["location"]["line"]]
        skips[SKIPS_AT + [id(case) for case in cases].index(id(refused))] = 1


def audit(aicsim, families, *options):
    """Each family is a call on dense operands and then on others. Gives the faults, and how many agree."""
    cases = [case for family in families for case in family]
    for number, case in enumerate(cases):
        case.code = f"if (out[{SKIPS_AT + number}] == 0) {{ {case.code}; }}"
    program = Program(cases)
    run, told = run_what_is_modelled(aicsim, program, cases, *options)
    lines = {place["line"] for finding in run.findings for place in finding["locations"]}
    told |= {id(case) for line, case in program.case_at_line.items() if line in lines}
    output, results = run.saved["out"].tobytes(), {}
    for case, name, offset in program.stored:
        one = case.tiles[name]
        values = np.frombuffer(output, one.data.dtype, one.data.size, offset)
        results[id(case), name] = values.reshape(
            one.data.shape, order="C" if one.layout == "RowMajor" else "F"
        )
    faults, agreeing = [], 0
    for dense, *others in families:
        for case in others if id(dense) not in told else ():
            wrong = [
                name
                for name, one in dense.tiles.items()
                if not one.scratch
                and not same_corner(
                    results[id(dense), name], results[id(case), name], one.valid or one.data.shape
                )
            ]
            agreeing += not wrong and id(case) not in told
            if wrong and id(case) not in told:
                layouts = {name: (one.layout, one.data.shape) for name, one in case.tiles.items()}
                faults.append(f"{case.code[24:]}: wrong {wrong} with {layouts}")
    return faults, agreeing, [dense.code for dense, *_ in families if id(dense) in told]


def same_corner(a, b, shape):
    return np.array_equal(a[: shape[0], : shape[1]], b[: shape[0], : shape[1]], equal_nan=a.dtype.kind == "f")


def instruction_of(code):
    return re.findall(r"\b(T[A-Z][A-Z0-9_]+)[<(]", code)[-1]


def targets_of(aicsim):
    rows = [line.split("|") for line in (aicsim.root / "docs/instructions.md").read_text().splitlines()]
    return {
        row[1].strip(" `"): dict(zip(("a2a3", "a5"), row[2:4]))
        for row in rows
        if len(row) > 3 and row[1].startswith(" `T")
    }


@pytest.mark.parametrize("arch", ["a2a3", "a5"])
def test_vector_instructions(aicsim, arch):
    targets = targets_of(aicsim)
    families = [
        [Case(code, variant) for variant in (operands, *variants_of(operands))]
        for code, operands in CALLS
        if "yes" in targets[instruction_of(code)][arch]
    ]
    faults, agreeing, not_clean = audit(aicsim, families, "--arch", arch)
    assert not faults and not not_clean, "\n".join(faults + not_clean)
    assert agreeing > 2 * len(families)


def test_every_instruction_is_audited(aicsim):
    """The rest move data between memories, and are below; or their operands are single rows, or no tiles."""
    others = (
        r"TLOAD|TSTORE|TPREFETCH|TMATMUL|TGEMV|TIMG2COL|\w+_FP|TMRGSORT|TRANDOM|TPRINT|"
        r"TPUSH|TPOP|TALLOC|TFREE|TPipe|TPUT|TGET|TNOTIFY|TWAIT|TTEST|Test"
    )
    audited = {instruction_of(code) for code, _ in CALLS}
    assert [name for name in targets_of(aicsim) if name not in audited and not re.match(others, name)] == []


HEAD = """#include <pto/pto-inst.hpp>
using namespace pto;
#define ALL pipe_barrier(PIPE_ALL)
template <class T, int R, int C, int Down = C, int Across = 1, Layout L = Layout::ND>
using Gm = GlobalTensor<T, Shape<1, 1, 1, R, C>, Stride<1, 1, 1, Down, Across>, L>;
template <int R, int C>
using Mat = Tile<TileType::Mat, half, R, C, BLayout::ColMajor, R, C, SLayout::RowMajor>;
extern "C" __global__ AICORE void k(__gm__ float* out, __gm__ float* in, __gm__ half* x, __gm__ half* y) {"""
PLACE = 64 * 64


def outcomes(aicsim, bodies, *options, **args):
    """Each body is a line that leaves its result at `to`. Gives that, or None where the line has an error."""
    lines = [f"{{ auto* to = out + {number * PLACE}; {body}; ALL; }}" for number, body in enumerate(bodies)]
    run = aicsim.run(
        "\n".join([HEAD, *lines, "}"]),
        *options,
        save=["out"],
        args={"out": np.zeros(len(bodies) * PLACE, F32), **args},
    )
    assert "out" in run.saved, run.output
    faulty = {f["locations"][0]["line"] for f in run.findings if f["rule"] == "invalid-instruction"}
    first = HEAD.count("\n") + 2
    return [
        None if first + n in faulty else values
        for n, values in enumerate(run.saved["out"].reshape(-1, PLACE))
    ]


@pytest.mark.parametrize("arch", ["a2a3", "a5"])
def test_transfers(aicsim, arch):
    data = random(F32, 1, PLACE).ravel()
    forms, bodies = [], []
    for (rows, cols), order, layout, (down, across) in itertools.product(
        [(8, 16), (8, 1), (1, 16)],
        ["RowMajor", "ColMajor"],
        ["ND", "DN"],
        [(32, 1), (1, 32), (64, 2), (2, 64)],
    ):
        shape = (rows, max(cols, 8)) if order == "RowMajor" else (max(rows, 8), cols)
        own = (cols, 1, "ND") if order == "RowMajor" else (1, rows, "DN")
        dense = f"Gm<float, {rows}, {cols}, {own[0]}, {own[1]}, Layout::{own[2]}>"
        strided = f"Gm<float, {rows}, {cols}, {down}, {across}, Layout::{layout}>"
        for source, target in ((strided, dense), (dense, strided)):
            bodies.append(
                f"Tile<TileType::Vec, float, {shape[0]}, {shape[1]}, BLayout::{order}, {rows}, {cols}> t; "
                f"TASSIGN(t, 0); {source} s(in); {target} d(to); TLOAD(t, s); ALL; TSTORE(d, t)"
            )
            steps = [(down, across) if one is strided else own[:2] for one in (source, target)]
            forms.append([np.add.outer(np.arange(rows) * a, np.arange(cols) * b) for a, b in steps])
    results = outcomes(aicsim, bodies, "--arch", arch, "--core", "vector", **{"in": data})
    for body, (read, written), got in zip(bodies, forms, results):
        wanted = np.zeros(PLACE, F32)
        wanted[written] = data[read]
        assert got is None or np.array_equal(got, wanted), body
    assert sum(got is not None for got in results) > len(bodies) // 8


@pytest.mark.parametrize("arch", ["a2a3", "a5"])
def test_the_cube(aicsim, arch):
    """Tiles of 64 x 64, compact or not, of which a part is valid."""
    x, y = (random(I8, 64, 64, -3, 4).astype(F16) for _ in "xy")
    forms = list(
        itertools.product(
            [(64, 64, 64), (32, 64, 64), (64, 32, 64), (64, 64, 32), (16, 16, 16), (20, 48, 48)],
            *[["", "Compact"]] * 3,
        )
    )
    bodies = [
        f"Mat<64, 64> a, b; TASSIGN(a, 0); TASSIGN(b, 0x4000); "
        f"Gm<half, 64, 64> s(x), t(y); TLOAD(a, s); TLOAD(b, t); ALL; "
        f"TileLeft{left}<half, 64, 64, {m}, {k}> l; TileRight{right}<half, 64, 64, {k}, {n}> r; "
        f"TileAcc{sums}<float, 64, 64, {m}, {n}> c; TASSIGN(l, 0); TASSIGN(r, 0); TASSIGN(c, 0); "
        f"TEXTRACT(l, a, 0, 0); TEXTRACT(r, b, 0, 0); ALL; "
        f"TMATMUL(c, l, r); ALL; TMATMUL_ACC(c, c, l, r); ALL; "
        f"Gm<float, {m}, {n}, 64> d(to); TSTORE(d, c)"
        for (m, k, n), left, right, sums in forms
    ]
    results = outcomes(aicsim, bodies, "--arch", arch, "--core", "cube", x=x, y=y)
    for ((m, k, n), *compact), got in zip(forms, results):
        assert got is not None or not all(compact)
        wanted = 2 * x[:m, :k].astype(F32) @ y[:k, :n].astype(F32)
        assert got is None or np.array_equal(got.reshape(64, 64)[:m, :n], wanted), (m, k, n, compact)
    assert any(got is None for got in results)
