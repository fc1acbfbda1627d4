"""The raw intrinsics, against NumPy."""

import numpy as np
import pytest
from tile_cases import F16, F32, I8, I16, I32, RNG, U8, U16, U32, Case, Tile, check, random

ALL_LANES = "set_mask_norm(); set_vector_mask(-1, -1)"


def tile(dtype, rows=4, cols=64, **more):
    return Tile(random(dtype, rows, cols), **more)


def case(code, tiles, expect=None, **more):
    """In `code`, a capital letter stands for the pointer of the tile with that letter."""
    pointers = "".join(f"auto* {name.upper()} = {name}.data(); " for name in tiles)
    return Case(f"{pointers}{code}; {ALL_LANES}", tiles, expect or {}, **more)


def changed(target, where, values):
    result = target.data.copy()
    result[where] = values
    return result


def arithmetic_cases():
    for name, operation in {"vadd": np.add, "vsub": np.subtract, "vdiv": np.divide}.items():
        d, a, b = tile(F32), tile(F32), tile(F32)
        yield case(f"{name}(D, A, B, 3, 1, 1, 1, 8, 8, 8)", {"d": d, "a": a, "b": b},
                   {"d": operation(a.data, b.data)[:3]})
    # Lanes 4 to 19 and 63; b's block r serves all of repeat r.
    d, a, b = tile(F32), tile(F32), tile(F32)
    lanes = np.s_[:, [*range(4, 20), 63]]
    products = a.data * np.tile(b.data[0, :32].reshape(4, 8), 8)
    yield case("set_vector_mask(0, 0x80000000000ffff0); vmul(D, A, B, 4, 1, 1, 0, 8, 8, 1)",
               {"d": d, "a": a, "b": b}, {"d": changed(d, lanes, products[lanes])})
    d, a = tile(F16, 1, 256), tile(F16, 1, 256)
    yield case("set_mask_count(); set_vector_mask(0, 201); vmuls(D, A, (half)0.3, 0, 1, 1, 8, 8)",
               {"d": d, "a": a}, {"d": a.data[:, :201] * F16.type(0.3)})
    d, a = tile(I32), tile(I32)
    total = d.data[:1] + a.data.sum(0, I32)
    yield case("vadd(D, A, D, 4, 1, 1, 1, 0, 8, 0)", {"d": d, "a": a}, {"d": total})
    d = tile(I16, 16, 16)
    yield case("vector_dup(D, -7, 1, 2, 1, 8, 0)", {"d": d}, {"d": changed(d, np.s_[::2], -7)})
    d, a, b = tile(F32), tile(F32), tile(F32)
    yield case("vmadd(D, A, B, 4, 1, 1, 1, 8, 8, 8)", {"d": d, "a": a, "b": b},
               {"d": a.data * d.data + b.data})
    for suffix, rounding in {"r": np.rint, "f": np.floor, "c": np.ceil, "z": np.trunc}.items():
        a = tile(F32)
        yield case(f"vconv_f322s16{suffix}(D, A, 4, 1, 1, 4, 8)", {"d": tile(I16), "a": a},
                   {"d": rounding(a.data)})
    a = Tile(random(F16, 2, 128, -300, 300))
    yield case("vconv_f162s8r(D, A, 2, 1, 1, 4, 8)", {"d": tile(I8, 2, 128), "a": a},
               {"d": np.clip(np.rint(a.data), -128, 127)})
    # Widening in place works for a few repeats.
    a = tile(I16, 1, 512)
    yield case("vconv_s162f32((float*)A, A, 4, 1, 1, 8, 4)", {"a": a},
               {"a": a.data[:, :256].astype(F32).view(I16)})
    a, b = Tile(random(F16, 1, 128, -16, 16).round()), Tile(random(F16, 1, 128, -16, 16).round())
    yield case("vmulconv_f162s8(D, A, B, 1, 1, 1, 1, 4, 8, 8)", {"d": tile(I8, 1, 128), "a": a, "b": b},
               {"d": np.clip(a.data * b.data, -128, 127)})
    yield case("vabs(D, A + 1, 1, 1, 1, 8, 8)", {"d": tile(F32, scratch=True), "a": tile(F32)},
               errors=["ub-misaligned"])
    yield case("vabs(D, A, 1, 1, 1, 8, 8); vabs(A, D, 1, 1, 1, 8, 8)",
               {"d": tile(F32, scratch=True), "a": tile(F32, scratch=True)}, errors=["race"])


def selection_cases():
    a, b = tile(F32), tile(F32)
    bits = np.packbits(a.data < b.data, bitorder="little").reshape(1, 32)
    yield case("vcmpv_lt(M, A, B, 4, 1, 1, 1, 8, 8, 8)", {"m": tile(U8, 1, 32), "a": a, "b": b}, {"m": bits})
    yield case("vcmp_ge(A, B, 1, 1, 1, 1, 0, 0, 0); vsel(D, A, B, 1, 1, 1, 1, 8, 8, 8, 0)",
               {"d": tile(F32), "a": a, "b": b}, {"d": np.maximum(a.data, b.data)[:1]})
    yield case("set_cmpmask(B); vsel(D, A, M, 4, 1, 1, 1, 8, 8, 8, 1)",
               {"d": tile(F32), "a": a, "b": b, "m": Tile(bits)},
               {"d": np.where(a.data < b.data, a.data, b.data[0, 0])})
    yield case("vector_dup(T, (uint32_t)(uint64_t)M, 1, 1, 1, 8, 0); pipe_barrier(PIPE_V); set_cmpmask(T); "
               "vsel(D, A, B, 4, 1, 1, 1, 8, 8, 8, 2)",
               {"d": tile(F32), "a": a, "b": b, "m": Tile(bits), "t": tile(U32, scratch=True)},
               {"d": np.minimum(a.data, b.data)})


def pairwise(values):
    return values if values.shape[-1] == 1 else pairwise(values[..., ::2] + values[..., 1::2])


def reduction_cases():
    a = tile(F32)
    masked = np.where(np.arange(64) < 40, a.data, F32.type(0))
    yield case("set_vector_mask(0, (1ULL << 40) - 1); vcadd(D, A, 4, 1, 1, 8, false)",
               {"d": tile(F32), "a": a}, {"d": pairwise(masked).T})
    yield case("vcgmax(D, A, 4, 1, 1, 8)", {"d": tile(F32), "a": a},
               {"d": a.data.reshape(1, 32, 8).max(2)})
    yield case("vcpadd(D, A, 4, 1, 1, 8)", {"d": tile(F32), "a": a},
               {"d": a.data.reshape(2, 64, 2).sum(2)})
    pairs = np.stack([a.data.min(1), a.data.argmin(1).astype(U32).view(F32)], 1)
    yield case("vcmin(D, A, 4, 1, 1, 8, VALUE_INDEX)", {"d": tile(F32), "a": a}, {"d": pairs.reshape(1, 8)})


def rearranging_cases():
    a, offsets = tile(U32), Tile(random(U32, 4, 64, 0, 256) * 4)
    yield case("vbrcb(D, A, 1, 8, 2)", {"d": tile(U32, 16, 8), "a": a}, {"d": a.data[:1, :16].T.repeat(8, 1)})
    yield case("vgather(D, I, (uint32_t)(uint64_t)A, 8, 4)", {"d": tile(U32), "i": offsets, "a": a},
               {"d": a.data.ravel()[offsets.data // 4]})
    yield case("vreducev2(D, A, A, 4, 1, 2, 8, 0)", {"d": tile(U32), "a": a},
               {"d": a.data.ravel()[1::2].reshape(2, 64)})
    keep = RNG.random(50) < 0.5
    bits = Tile(np.packbits(np.resize(keep, 256), bitorder="little").view(U32).reshape(1, 8))
    yield case("set_mask_count(); set_vector_mask(0, 50); vreducev2(D, A, M, 1, 1, 0, 8, 0); "
               "*N = get_rsvd_cnt()", {"d": tile(U32), "a": a, "m": bits, "n": tile(U32, 1, 8)},
               {"d": a.data[:1, :50][:, keep], "n": np.array([[keep.sum()]])})
    a = tile(U16, 16, 16)
    yield case("vtranspose(D, A)", {"d": tile(U16, 16, 16), "a": a}, {"d": a.data.T})
    a = tile(U32, 16, 8)
    yield case("uint64_t at[32]; for (int i = 0; i < 16; ++i) { at[i] = (uint64_t)(D + 8 * i); "
               "at[16 + i] = (uint64_t)(A + 8 * i); } "
               "for (int i = 0; i < 4; ++i) set_va_reg_sb((ub_addr8_t)i, at + 8 * i); "
               "scatter_vnchwconv_b32(VA0, VA2, 1, 0, 0)", {"d": tile(U32, 8, 16), "a": a}, {"d": a.data.T})
    # The first tile lies at address 0, which is a row like any other.
    yield case("uint64_t at[32]; for (int i = 0; i < 16; ++i) { at[i] = (uint64_t)(D + 8 * i); "
               "at[16 + i] = 32 * i; } "
               "for (int i = 0; i < 4; ++i) set_va_reg_sb((ub_addr8_t)i, at + 8 * i); "
               "copy_ubuf_to_ubuf((__ubuf__ uint32_t*)0, A, 0, 1, 16, 0, 0); pipe_barrier(PIPE_V); "
               "scatter_vnchwconv_b32(VA0, VA2, 1, 0, 0)",
               {"t": tile(U32, 16, 8, scratch=True), "d": tile(U32, 8, 16), "a": a}, {"d": a.data.T})
    d, wide = tile(I8, 8, 32), Tile(random(I16, 8, 16, -300, 300))
    yield case("set_deqscale(0x3f000000ULL | 3ULL << 37 | 1ULL << 46); vconv_deqs162b8h(D, A, 1, 1, 1, 8, 8)",
               {"d": d, "a": wide},
               {"d": changed(d, np.s_[:, 16:], np.clip(np.rint(wide.data / 2) + 3, -128, 127))})
    a, indices = tile(F32, 1, 64), Tile(np.arange(64, dtype=U32).reshape(1, 64))
    order = np.argsort(-a.data[0])
    yield case("vbitsort(T, A, I, 2); pipe_barrier(PIPE_V); float* lists[] = {T, T + 64}; "
               "vmrgsort4(D, lists, 32 | 32 << 16, 1 | 0x300)",
               {"d": tile(F32, 1, 128), "a": a, "i": indices, "t": tile(F32, 1, 128, scratch=True)},
               {"d": np.stack([a.data[0, order], order.astype(U32).view(F32)], 1).reshape(1, 128)})
    d, a = tile(F32, 6, 8), tile(F32, 6, 8)
    yield case("copy_ubuf_to_ubuf(D, A, 0, 2, 1, 2, 1)", {"d": d, "a": a},
               {"d": changed(d, [0, 2], a.data[[0, 3]])})


def definedness_cases():
    """Only the first byte of `u` is defined, and the scalar unit reads a byte of the result."""
    for code, byte, errors in [
        ("vand(D, U, A, 1, 1, 1, 1, 8, 8, 8)", 0, []),
        ("vand(D, U, A, 1, 1, 1, 1, 8, 8, 8)", 1, ["uninitialized-read"]),
        ("vcopy(D, U, 1, 1, 1, 8, 8)", 0, []),
        ("vadd(D, U, A, 1, 1, 1, 1, 8, 8, 8)", 0, ["uninitialized-read"]),
        ("vsub(D, U, U, 1, 1, 1, 1, 8, 8, 8)", 5, []),
    ]:
        yield case(f"*(uint8_t*)U = 1; pipe_barrier(PIPE_ALL); {code}; pipe_barrier(PIPE_ALL); "
                   f"*(uint8_t*)A = ((uint8_t*)D)[{byte}]",
                   {"d": tile(I16, scratch=True), "a": tile(I16, scratch=True),
                    "u": tile(I16, undefined=True)}, errors=errors)


def test_vector_intrinsics(aicsim):
    check(aicsim, "a2a3", [*arithmetic_cases(), *selection_cases(), *reduction_cases(), *rearranging_cases(),
                           *definedness_cases()])


CONTROL = """
extern "C" __global__ __aicore__ void control(__gm__ int32_t* out, int flipped) {
    if (flipped < 0) get_acc_val();
    set_ctrl(get_ctrl() ^ uint64_t{1} << flipped);
    out[0] = 1;
}
"""


@pytest.mark.parametrize("flipped, cause",
                         [(48, "bit 48 clear"), (53, "bit 53 set"), (-1, "get_acc_val"), (59, "")])
def test_a_mode_that_is_not_modelled_is_refused(aicsim, flipped, cause):
    run = aicsim.run(CONTROL, "--core", "vector", args={"flipped": flipped})
    assert run.status == (2 if cause else 0) and cause in run.kernel.get("reason", ""), run.output


PADDED_COPY = """
extern "C" __global__ __aicore__ void pad(__gm__ int16_t* in, __gm__ int16_t* out) {
    __ubuf__ int16_t* ub = (__ubuf__ int16_t*)0x400;
    set_mov_pad_val(9);
#if __CCE_AICORE__ == 220
    copy_gm_to_ubuf_align_b16(ub, in + 1, 0, 3, 10, 2, 1, 30, 1);
#else
    copy_gm_to_ubuf_align_v2(ub, in + 1, 0, 3, 10, 2, 1, true, 0, 40, 64);
#endif
    pipe_barrier(PIPE_ALL);
#if __CCE_AICORE__ == 220
    copy_ubuf_to_gm_align_b16(out, ub, 0, 3, 18, 0, 0, 1, 2);
#else
    copy_ubuf_to_gm_align_v2(out, ub, 0, 3, 18, 0, 20, 64);
#endif
}
"""


@pytest.mark.parametrize("arch", ["a2a3", "a5"])
def test_copies_pad_and_skip(aicsim, arch):
    data = random(I16, 3, 20)
    run = aicsim.run(PADDED_COPY, "--arch", arch, args={"in": data, "out": np.zeros((3, 10), I16)},
                     save=["out"])
    assert (run.status, run.findings) == (0, []), run.output
    assert np.array_equal(run.saved["out"], np.hstack([[[9, 9]] * 3, data[:, 1:6], [[9, 9, 0]] * 3]))


MATMUL = """
extern "C" __global__ __aicore__ void matmul(__gm__ FACTOR* a, __gm__ FACTOR* b, __gm__ SUM* c) {
    constexpr int kM = 32, kK = 64, kN = 96, kC0 = 32 / sizeof(FACTOR);
    auto* a1 = (__cbuf__ FACTOR*)0;
    auto* b1 = (__cbuf__ FACTOR*)0x8000;
    auto* a0 = (__ca__ FACTOR*)0;
    auto* b0 = (__cb__ FACTOR*)0;
    auto* c0 = (__cc__ SUM*)0;
    LOAD(a1, a, 0, 1, kM, kK, 0, kK, kM, 1, 0);
    LOAD(b1, b, 0, 1, kK, kN, 0, kN, kK, 1, 0);
    pipe_barrier(PIPE_ALL);
    for (int m = 0; m < kM / 16; ++m) {
        load_cbuf_to_ca(a0 + m * 16 * kK, a1, m, kK / kC0, kM / 16, 0, 0, false, addr_cal_mode_t(0));
    }
    if (sizeof(FACTOR) == 1) {
        for (int k = 0; k < kK / 32; ++k) {
            load_cbuf_to_cb_transpose(b0 + k * 32 * kN, b1, k, kN / 32, kK / 32, 1, false, 0);
        }
    } else {
        set_fmatrix_b(kK | 1 << 16);
        img2colv2_cbuf_to_cb(b0, b1, kN, kK, 0, 0, 1, 1, 1, 1, 1, 1, false, false, false, true, kN);
    }
    pipe_barrier(PIPE_ALL);
    mad(c0, a0, b0, kM, kK, kN, 0, false, false, true);
    pipe_barrier(PIPE_M);
    mad(c0, a0, b0, 0, kM, kK, kN, 0, false, false, false);
    pipe_barrier(PIPE_ALL);
    set_nd_para(1);
    copy_matrix_cc_to_gm(c, c0, 0, kN, kM, kN, kM, 0, NoQuant, 1, false, true);
}
"""


@pytest.mark.parametrize("name, dtype, width", [("int8_t", I8, "b8"), ("float", F32, "b32s")])
def test_matmul_from_intrinsics(aicsim, name, dtype, width):
    a, b = random(I8, 32, 64), random(I8, 64, 96)
    total = I32 if dtype == I8 else F32
    run = aicsim.run(MATMUL, "--core", "cube", f"-DFACTOR={name}", f"-DSUM={'int' if dtype == I8 else name}",
                     f"-DLOAD=copy_gm_to_cbuf_multi_nd2nz_{width}", save=["c"],
                     args={"a": a.astype(dtype), "b": b.astype(dtype), "c": np.zeros((32, 96), total)})
    assert (run.status, run.findings) == (0, []), run.output
    assert np.array_equal(run.saved["c"], np.maximum(2 * (a.astype(I32) @ b.astype(I32)), 0))
