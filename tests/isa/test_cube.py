"""The cube and the paths to and from it, against NumPy."""

import numpy as np
import pytest

from gm_cases import Case, check, pasted, to_nz
from tile_cases import BF16, F16, F32, I8, I16, I32, RNG, U8, U32, U64, c_name, cast, opaque, random, wide

ARCHS = ["a2a3", "a5"]
INVALID = ("invalid-instruction",)
UNDEFINED = ("uninitialized-read",)
B_IN_L1 = 65536
SPARE_L1 = 131072


def sum_type(dtype):
    return I32 if dtype == I8 else F32


def product(a, b, start=0):
    """Rounds after every product and every sum, in rising order of k."""
    dtype = sum_type(a.dtype)
    a, b = wide(a).astype(dtype), wide(b).astype(dtype)
    sums = np.zeros((a.shape[0], b.shape[1]), dtype) + start
    for k in range(a.shape[1]):
        sums += a[:, k:k + 1] * b[k]
    return sums


def factors(a, b, transposed=(False, False), compact=True, room=(64, 96, 64)):
    """Statements that bring `a` and `b` into the tiles l and r and declare c, and their arrays."""
    m, n = a.shape[0], b.shape[1]
    suffix = "Compact" if compact else ""
    statements, arrays = [], {}
    for name, matrix, shape, address, flipped, tile, kind in (
            ("a", a, room[:2], 0, transposed[0], "l", "Left"),
            ("b", b, room[1:], B_IN_L1, transposed[1], "r", "Right")):
        sizes = f"{c_name(matrix.dtype)}, {shape[0]}, {shape[1]}, {matrix.shape[0]}, {matrix.shape[1]}"
        layout, view = ("Zn", "dn") if flipped else ("Nz", "nd")
        arrays[name] = matrix.T.copy() if flipped else matrix
        statements += [f"auto m{name} = at<{layout}<Mat, {sizes}>>({address})",
                       f"TLOAD(m{name}, {view}({name}, {matrix.shape[0]}, {matrix.shape[1]}))",
                       f"auto {tile} = at<Tile{kind}{suffix}<{sizes}>>(0)",
                       f"{tile}.SetKAligned({int(transposed[0])})",
                       f"TMOV({tile}, m{name})"]
    sums = f"TileAcc{suffix}<{c_name(sum_type(a.dtype))}, {room[0]}, {room[2]}, {m}, {n}>"
    return [*statements, f"auto c = at<{sums}>(0)"], arrays


def multiplied(name, a, b, steps, wanted, more=None, before=None, **options):
    """A case that runs `steps` after TMATMUL, and expects `wanted` in `out`."""
    findings = {key: options.pop(key) for key in ("errors", "warnings") if key in options}
    statements, arrays = factors(a, b, **options)
    out = np.zeros_like(wanted) if before is None else before
    return Case(name, [*statements, "TMATMUL(c, l, r)", *steps], {**arrays, **(more or {}), "out": out},
                {"out": wanted}, **findings)


def matrix_products():
    for dtype in (F16, BF16, F32, I8):
        for transposed in ((False, False), (False, True), (True, False), (True, True)):
            a, b = random(dtype, 37, 71), random(dtype, 71, 41)
            yield multiplied(f"ragged {c_name(dtype)}, transposed {transposed}", a, b,
                             ["TSTORE(nd(out, 37, 41), c)"],
                             product(a, b), transposed=transposed)
        a, b = random(dtype, 64, 96), random(dtype, 96, 64)
        yield multiplied(f"whole tiles of {c_name(dtype)}, twice", a, b,
                         ["TMATMUL_ACC(c, c, l, r)", "TSTORE(nd(out, 64, 64), c)"],
                         product(a, b, product(a, b)),
                         compact=False)
    a, b = np.full((16, 2048), -128, I8), np.full((2048, 32), -127, I8)
    a[:, 0] = 1
    yield multiplied("int32 sums past a float's precision", a, b, ["TSTORE(nd(out, 16, 32), c)"],
                     product(a, b),
                     room=(16, 2048, 32))


def biases():
    for dtype, bias_type in ((F16, F32), (F16, F16), (I8, I32)):
        a, b, bias = random(dtype, 20, 40), random(dtype, 40, 33), random(bias_type, 1, 64, -99, 99)
        held = sum_type(dtype)
        yield multiplied(f"bias of {c_name(bias_type)}", a, b,
                         [f"auto mb2 = at<Nd<Mat, {c_name(bias_type)}, 1, 64>>({SPARE_L1})",
                          "TLOAD(mb2, nd(bias, 1, 64))",
                          f"auto t = at<Nd<TileType::Bias, {c_name(held)}, 1, 64>>(64)", "TMOV(t, mb2)",
                          "TMATMUL_BIAS(c, l, r, t)", "TSTORE(nd(out, 20, 33), c)"],
                         product(a, b, bias[:, :33].astype(held)), {"bias": bias})


def special_products(arch):
    a, b = random(F16, 1, 100), random(F16, 100, 37)
    yield Case("TGEMV",
               ["auto ma = at<Nd<Mat, half, 1, 256, 1, 100>>(0)",
                f"auto mb = at<Nz<Mat, half, 112, 48, 100, 37>>({B_IN_L1})",
                "TLOAD(ma, nd(a, 1, 100))", "TLOAD(mb, nd(b, 100, 37))",
                "auto l = at<TileLeft<half, 1, 256, 1, 100>>(0)",
                "auto r = at<TileRight<half, 112, 48, 100, 37>>(0)",
                "auto c = at<TileAcc<float, 16, 48, 1, 37>>(0)",
                "TMOV(l, ma)", "TMOV(r, mb)", "TGEMV(c, l, r)", "TGEMV_ACC(c, c, l, r)",
                "TSTORE(nd(out, 1, 37), c)"],
               {"a": a, "b": b, "out": np.zeros((1, 37), F32)}, {"out": product(a, b, product(a, b))})

    a, b = random(F32, 16, 24), random(F32, 24, 16)
    unit = 1 << (13 if arch == "a5" else 12)
    short_a, short_b = (((x.view(U32) + unit // 2) // unit * unit).astype(U32).view(F32) for x in (a, b))
    yield multiplied("TF32", a, b, ["l.SetMadTF32Mode()", "TMATMUL(c, l, r)", "l.ResetMadMode()",
                                    "TSTORE(nd(out, 16, 16), c)"], product(short_a, short_b))

    a, b = random(F16, 64, 96), random(F16, 96, 64)
    yield multiplied("TEXTRACT", a, b,
                     ["auto x = at<TileLeft<half, 32, 48>>(0)", "auto y = at<TileRight<half, 48, 16>>(0)",
                      "auto z = at<TileAcc<float, 32, 16>>(0)", "TEXTRACT(x, ma, 16, 32)",
                      "TEXTRACT(y, mb, 48, 32)",
                      "TMATMUL(z, x, y)", "TSTORE(nd(out, 32, 16), z)"],
                     product(a[16:48, 32:80], b[48:, 32:48]))
    # The cube takes the second 16 steps of k from where a packed B would have them.
    misread = np.vstack([b[:16, :16], b[:16, 16:32]])
    yield multiplied("a narrow B that is not compact", a, b,
                     ["auto x = at<TileLeftCompact<half, 64, 96, 16, 32>>(0)", "TMOV(x, ma)",
                      "auto z = at<TileAcc<float, 16, 16>>(0)",
                      "TMATMUL(z, x, at<TileRight<half, 96, 64, 32, 16>>(0))",
                      "TSTORE(nd(out, 16, 16), z)"], product(a[:16, :32], misread),
                     errors=("invalid-instruction",))


def word(scale, offset=0, signed=True):
    return np.asarray(scale, F32).view(U32).astype(U64) | U64.type((offset & 0x1FF) << 37 | signed << 46)


def fixpipe_stores(arch):
    a, b = random(F16, 32, 40, -2, 2), random(F16, 40, 64, -2, 2)
    sums, flat = product(a, b), "nd(out, 32, 64)"
    options = "TSTORE<void, void, AtomicType::Atomic{}, ReluPreMode::{}Relu>"
    for dtype in (F16, BF16):
        yield multiplied(f"to {c_name(dtype)}", a, b, [f"TSTORE({flat}, c)"], cast(sums, dtype))
    yield multiplied("relu", a, b, [f"{options.format('None', 'Normal')}({flat}, c)"], np.maximum(sums, 0))
    before = random(F32, 32, 64)
    yield multiplied("atomic", a, b, [f"{options.format('Add', 'No')}({flat}, c)"], before + sums,
                     before=before)
    for width in (8, 16):
        yield multiplied(f"NZ of width {width}", a, b, [f"TSTORE(nz(out, 32, 64, {width}), c)"],
                         to_nz(sums, width))
    yield multiplied("to int8", a, b, [f"TSTORE({flat}, c, {word(6.5, -3)}ull)"],
                     np.clip(np.rint(sums * F32.type(6.5)) - 3, -128, 127).astype(I8))
    yield multiplied("to uint8", a, b, [f"TSTORE({flat}, c, {word(6.5, 100, False)}ull)"],
                     np.clip(np.rint(sums * F32.type(6.5)) + 100, 0, 255).astype(U8))

    a, b, scales = random(I8, 32, 40), random(I8, 40, 64), RNG.integers(1, 64, (1, 64)) / 1024
    table = [f"auto ms = at<Nd<Mat, uint64_t, 1, 64>>({SPARE_L1})", "TLOAD(ms, nd(words, 1, 64))",
             "auto t = at<Nd<TileType::Scaling, uint64_t, 1, 64>>(128)"]
    fill, store = "TMOV(t, ms)", f"TSTORE_FP({flat}, c, t)"
    for name, steps, findings in [
        ("a scale for each column", [fill, store], {}),
        # a2a3's TSTORE_FP has a barrier inside.
        ("scales used with no barrier", [f"{fill}; {store}"], {"warnings": ("race",) * (arch == "a5")}),
        ("scales replaced while in use", [fill, f"{store}; {fill}"], {"errors": ("race",)}),
    ]:
        yield multiplied(name, a, b, [*table, *steps], (product(a, b) * scales).astype(F16),
                         {"words": word(scales)}, **findings)


def overwrites_within_a_pipe():
    tiles = ["auto m = at<Nz<Mat, half, 16, 16>>(0)", "auto l = at<TileLeft<half, 16, 16>>(0)"]
    load, fill, move = "TLOAD(m, nd(a, 16, 16))", "TEXPANDS(m, half(0))", "TMOV(l, m)"
    for first, second, severity in [(move, move, "warnings"), (fill, load, "warnings"),
                                    (load, fill, "errors"), (load, load, "errors")]:
        yield Case(f"{first} then {second}", [*tiles, load, f"{first}; {second}"],
                   {"a": np.ones((16, 16), F16)}, **{severity: ("race",)})


def chained_products():
    a, b, eye = random(F16, 32, 32, -1, 1), random(F16, 32, 32, -1, 1), np.eye(32, dtype=F16)
    first = product(a, b).astype(F16)
    again = ["TMOV(l, next)", "TLOAD(mb, nd(eye, 32, 32))", "TMOV(r, mb)", "TMATMUL(c, l, r)",
             "TSTORE(nd(out, 32, 32), c)"]
    corner = "at<Nz<Mat, half, 32, 32, {}>>(%d)" % SPARE_L1
    for name, steps, wanted in (
            ("TMOV to L1", ["TMOV(next, c)"], first),
            ("TEXTRACT to L1 over a fill",
             ["TEXPANDS(next, half(2))", f"TEXTRACT({corner.format('16, 16')}, c, 16, 16)"],
             pasted(np.full((32, 32), 2, F16), first[16:, 16:])),
            ("TINSERT to L1", ["TMOV(next, c)", "TINSERT(next, at<TileAcc<float, 16, 16>>(0), 16, 16)"],
             pasted(first, first[:16, :16], 16, 16)),
            ("TFILLPAD in L1",
             ["TMOV(next, c)", f"auto part = {corner.format('21, 16')}", "TFILLPAD(part, part)"],
             pasted(np.zeros((32, 32), F16), first[:21, :16]))):
        yield multiplied(name, a, b, [f"auto next = {corner.format('32, 32')}", *steps, *again],
                         product(wanted, eye), {"eye": eye}, room=(32, 32, 32))


def mat_stores():
    a = random(F16, 21, 40)
    padded = to_nz(pasted(np.zeros((32, 48), F16), a))
    yield Case("ND to NZ clears the rest of a block",
               ["auto all = at<Nz<Mat, half, 32, 48>>(0)", "TEXPANDS(all, half(0))",
                "TEXPANDS(at<Nz<Mat, half, 16, 16>>(2048), half(1))",
                "TLOAD(at<Nz<Mat, half, 32, 48, 21, 40>>(0), nd(a, 21, 40))", "TSTORE(nz(out, 32, 48), all)"],
               {"a": a, "out": np.zeros_like(padded)}, {"out": padded})
    a, b = random(I8, 32, 32), random(I8, 32, 32)
    yield multiplied("shift to int16", a, b,
                     [f"auto m = at<Nz<Mat, int16_t, 32, 32>>({SPARE_L1})", "TMOV(m, c, 1ull << 32)",
                      "TSTORE(nz(out, 32, 32), m)"],
                     to_nz(np.clip(product(a, b) >> 2, -32768, 32767).astype(I16)), room=(32, 32, 32))


def convolution(arch):
    image = random(F16, 2 * 9, 7 * 16).reshape(2, 9, 7, 16)
    weights = random(F16, 18 * 16, 16).reshape(2, 3, 3, 16, 16)
    padded = np.pad(image, ((0, 0), (1, 0), (2, 1), (0, 0)), constant_values=0.5)
    rows = [padded[:, y:y + 3, x:x + 5:2].ravel() for y in range(0, 8, 2) for x in range(6)]
    wanted = product(np.array(rows), weights.transpose(0, 1, 2, 4, 3).reshape(288, 16))
    source = "gm<Layout::NC1HWC0>(image, {1, 2, 9, 7, 16}, {2016, 1008, 112, 16, 1})"
    if arch == "a5":
        source = "gm<Layout::NCHW>(image, {1, 1, 32, 9, 7}, {2016, 2016, 63, 7, 1})"
        image = image.transpose(0, 3, 1, 2)
    settings = ["FmapH(9)", "FmapW(7)", "FilterH(3)", "FilterW(3)", "StrideH(2)", "DilationW(2)",
                "ChannelSize(32)",
                "PadList(0, 2)", "PadList(1, 1)", "PadList(2, 1)", "PadValue(half(0.5f))",
                *["DstStride(2)"] * (arch == "a5")]
    yield Case("TIMG2COL",
               ["auto x = at<ConvTile<Mat, half, 2016, Layout::NC1HWC0, ConvTileShape<1, 2, 9, 7, 16>>>(0)",
                "using Filter = ConvTile<Mat, half, 4608, Layout::FRACTAL_Z, ConvTileShape<2, 3, 3, 16, 16>>",
                f"auto w = at<Filter>({B_IN_L1})",
                f"TLOAD(x, {source})",
                "TLOAD(w, gm<Layout::FRACTAL_Z>(weights, {2, 3, 3, 16, 16}, {2304, 768, 256, 16, 1}))",
                "; ".join(f"x.Set{setting}" for setting in settings),
                "auto l = at<TileLeft<half, 32, 288, 24, 288>>(0)",
                "auto r = at<TileRight<half, 288, 16>>(0)", "auto c = at<TileAcc<float, 32, 16, 24, 16>>(0)",
                "TIMG2COL<void, void, SetFmatrixMode::FMATRIX_A_AUTO>(l, x)", "TMOV(r, w)",
                "TMATMUL(c, l, r)",
                "TSTORE(nd(out, 24, 16), c)"],
               {"image": image, "weights": weights, "out": np.zeros_like(wanted)}, {"out": wanted})


def mx_products():
    # Codes and values from the OCP formats; e4m3 has a bias of 7 and three bits of mantissa.
    formats = {"float8_e4m3_t": {0x00: 0, 0x30: 0.5, 0x38: 1, 0x3C: 1.5, 0x44: 3, 0xB8: -1, 0xC8: -4},
               "float4_e2m1x2_t": {0: 0, 1: 0.5, 2: 1, 3: 1.5, 5: 3, 7: 6, 10: -1, 14: -4}}
    for t, values in formats.items():
        codes = [RNG.choice(list(values), shape).astype(U8) for shape in ((32, 128), (128, 64))]
        a, b = (np.vectorize(values.get, [float])(matrix) for matrix in codes)
        if "x2" in t:
            codes = [matrix[:, ::2] | matrix[:, 1::2] << 4 for matrix in codes]
        of_a, of_b = random(U8, 32, 4, 125, 130), random(U8, 4, 64, 125, 130)
        wanted = (a * np.repeat(2.0 ** (of_a - 127.0), 32, 1)) @ (b * np.repeat(2.0 ** (of_b - 127.0), 32, 0))
        e8m0 = opaque("float8_e8m0_t")
        statements, arrays = factors(np.zeros(a.shape, opaque(t)), np.zeros(b.shape, opaque(t)),
                                     room=(32, 128, 64))
        yield Case(f"TMATMUL_MX of {t}",
                   [*statements, "using E = float8_e8m0_t",
                    f"auto sa = at<Tile<Mat, E, 32, 4, Z, 32, 4, SLayout::RowMajor, 32>>({SPARE_L1})",
                    f"auto sb = at<Tile<Mat, E, 4, 64, N, 4, 64, SLayout::ColMajor, 32>>({SPARE_L1 + 512})",
                    "TLOAD(sa, gm<Layout::MX_A_ND>(of_a, {1, 1, 32, 2, 2}, {128, 128, 4, 2, 1}))",
                    "TLOAD(sb, gm<Layout::MX_B_ND>(of_b, {1, 1, 2, 64, 2}, {256, 256, 128, 2, 1}))",
                    "auto ls = at<TileLeftScale<E, 32, 4>>(0)", "auto rs = at<TileRightScale<E, 4, 64>>(0)",
                    "TMOV(ls, sa)", "TMOV(rs, sb)", "TMATMUL_MX(c, l, ls, r, rs)",
                    "TSTORE(nd(out, 32, 64), c)"],
                   {"a": codes[0].view(opaque(t)), "b": codes[1].view(opaque(t)), "of_a": of_a.view(e8m0),
                    "of_b": of_b.reshape(2, 2, 64).transpose(0, 2, 1).copy().view(e8m0),
                    "out": np.zeros((32, 64), F32)},
                   {"out": wanted.astype(F32)})


def undefined_elements():
    """These come first, while L1 is unwritten. A has 5 rows, and B 20 rows and 16 columns."""
    a, b = random(F16, 5, 20), random(F16, 20, 16)
    statements, arrays = factors(a, b, compact=False, room=(16, 32, 32))
    for name, (k, rows, cols), findings in (
            ("only defined sums are stored", (20, 5, 16), {}),
            ("a row past the valid shape", (20, 6, 16), {"warnings": UNDEFINED}),
            ("one column too many", (20, 5, 17), {"warnings": UNDEFINED}),
            ("one step of k too many", (21, 5, 16), {"errors": UNDEFINED})):
        yield Case(name,
                   [*statements,
                    f"TMATMUL(c, at<TileLeft<half, 16, 32, 16, {k}>>(0), at<TileRight<half, 32, 32>>(0))",
                    f"TSTORE(nd(out, {rows}, {cols}), at<TileAcc<float, 16, 32, {rows}, {cols}>>(0))"],
                   {**arrays, "out": np.zeros((rows, cols), F32)},
                   {"out": None if findings else product(a, b)}, **findings)


def faults(arch):
    a = {"a": np.zeros((64, 64), F16)}
    c, left = "at<TileAcc<float, 16, 16>>({})", "at<TileLeft<half, 16, 16>>({})"
    right = "at<TileRight<half, 16, 16>>(0)"
    mat = "at<Nz<Mat, half, 32, 32>>(0)"
    yield Case("mixed factors", [f"TMATMUL({c.format(0)}, at<TileLeft<float, 16, 16>>(0), {right})"], a,
               errors=INVALID)
    yield Case("Acc off the grid", [f"TMATMUL({c.format(512)}, {left.format(0)}, {right})"], a,
               errors=("misaligned",))
    yield Case("past L0A", [f"TEXTRACT({left.format(65536)}, {mat}, 0, 0)"], a, errors=("out-of-bounds",))
    yield Case("inside a fractal", [f"TEXTRACT({left.format(0)}, {mat}, 0, 8)"], a, errors=("misaligned",))
    yield Case("past the source", [f"TEXTRACT({left.format(0)}, {mat}, 32, 0)"], a, warnings=INVALID)
    yield Case("two accumulators",
               [f"TMATMUL_ACC({c.format(0)}, {c.format(1024)}, {left.format(0)}, {right})"], a,
               warnings=INVALID)
    if arch == "a5":
        yield Case("store from L1", [f"TSTORE(nz(a, 32, 32), {mat})"], a, errors=INVALID)
    else:
        yield Case("wide stride", [f"TLOAD({mat}, nd(a, 2, 32, 65536))"], a, errors=INVALID)
        yield Case("L0C to UB", [f"TMOV(at<Nd<Vec, float, 16, 16>>(0), {c.format(0)})"], a, errors=INVALID)


@pytest.mark.parametrize("arch", ARCHS)
def test_cube_core(aicsim, arch):
    check(aicsim, arch, "cube",
          [*undefined_elements(), *matrix_products(), *biases(), *special_products(arch),
           *fixpipe_stores(arch), *chained_products(), *convolution(arch),
           *(mx_products() if arch == "a5" else mat_stores()),
           *overwrites_within_a_pipe(), *faults(arch)])


THROUGH_THE_VECTOR_CORES = """
#include <pto/pto-inst.hpp>
using namespace pto;
template <class T, int R, int C> using Gm = GlobalTensor<T, Shape<1, 1, 1, R, C>, Stride<1, 1, 1, C, 1>>;
template <TileType L, int R> using Nz = Tile<L, half, R, 32, BLayout::ColMajor, R, 32, SLayout::RowMajor>;
extern "C" __global__ AICORE void square(__gm__ half* a, __gm__ float* by_rows, __gm__ float* by_cols) {
    Nz<TileType::Mat, 32> staged;
    Tile<TileType::Vec, float, 16, 32> rows;
    Tile<TileType::Vec, float, 32, 16> cols;
    TASSIGN(staged, 0); TASSIGN(rows, 4096); TASSIGN(cols, 8192);
#ifdef __DAV_CUBE__
    TileLeft<half, 32, 32> left;
    TileRight<half, 32, 32> right;
    TileAcc<float, 32, 32> sums;
    TASSIGN(left, 0); TASSIGN(right, 0); TASSIGN(sums, 0);
    wait_intra_block(PIPE_MTE1, 0); wait_intra_block(PIPE_MTE1, 16);
    TMOV(left, staged); TMOV(right, staged);
    pipe_barrier(PIPE_ALL);
    TMATMUL<AccPhase::Final>(sums, left, right);
    TMOV<STPhase::Partial, void, void, AccToVecMode::DualModeSplitM>(rows, sums);
    TMOV<STPhase::Final, void, void, AccToVecMode::DualModeSplitN>(cols, sums);
    set_intra_block(PIPE_FIX, 1); set_intra_block(PIPE_FIX, 17);
#else
    const int side = get_subblockid();
    Tile<TileType::Vec, half, 16, 32> plain;
    Nz<TileType::Vec, 16> fractals;
    TASSIGN(plain, 0); TASSIGN(fractals, 1024);
    TLOAD(plain, Gm<half, 16, 32>(a + side * 512));
    pipe_barrier(PIPE_ALL);
    TMOV(fractals, plain);
    pipe_barrier(PIPE_ALL);
    TINSERT(staged, fractals, side * 16, 0);
    set_intra_block(PIPE_MTE3, 0);
    wait_intra_block(PIPE_MTE3, 1);
    TSTORE(Gm<float, 16, 32>(by_rows + side * 512), rows);
    TSTORE(Gm<float, 32, 16>(by_cols + side * 512), cols);
#endif
}
"""


def test_a5_moves_between_the_cube_and_both_vector_cores(aicsim):
    a, zeros = random(F16, 32, 32), np.zeros((32, 32), F32)
    run = aicsim.run(THROUGH_THE_VECTOR_CORES, "--arch", "a5", "--core", "mixed",
                     args={"a": a, "by_rows": zeros, "by_cols": zeros}, save=["by_rows", "by_cols"])
    assert (run.status, run.findings) == (0, []), run.output
    np.testing.assert_array_equal(run.saved["by_rows"], product(a, a))
    np.testing.assert_array_equal(run.saved["by_cols"].ravel(), to_nz(product(a, a), 16).ravel())


def test_a5_tolerates_only_flags_to_the_mte3_that_its_cube_lacks(aicsim):
    def pair(pipe):
        return [f"{verb}_flag(PIPE_MTE1, PIPE_{pipe}, EVENT_ID0)" for verb in ("set", "wait")]

    invalid, unused = ("invalid-instruction",), {"x": np.zeros(1, F32)}
    check(aicsim, "a5", "cube", [Case("flag to MTE3", pair("MTE3"), unused, warnings=invalid),
                                 Case("flag to V", pair("V"), unused, errors=invalid),
                                 Case("barrier", ["pipe_barrier(PIPE_MTE3)"], unused, errors=invalid)])


@pytest.mark.parametrize("arch", ARCHS)
@pytest.mark.parametrize("m, k, n", [(896, 576, 1024), (261, 331, 275)])
def test_gemm_example(aicsim, arch, m, k, n):
    # Small integers make every order of summation exact.
    a, b = random(I8, m, k, -4, 5).astype(F16), random(I8, k, n, -4, 5).astype(F16)
    run = aicsim.run(aicsim.root / "examples/gemm/gemm.cpp", "--arch", arch, "--blocks", 24,
                     args={"c": np.zeros((m, n), F32), "a": a, "b": b, "m": m, "n": n, "k": k}, save=["c"])
    assert (run.status, run.findings) == (0, []), run.output
    np.testing.assert_array_equal(run.saved["c"], a.astype(F32) @ b.astype(F32))
