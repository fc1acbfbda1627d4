"""The intrinsics that only Ascend C reaches, against NumPy."""

import numpy as np
import pytest
from ascend_c import LIBRARY

RNG = np.random.default_rng(4)

CUBE = """#include "kernel_operator.h"
extern "C" __global__ __cube__ void k(__gm__ T* a, __gm__ T* b, __gm__ T* more, __gm__ SUM* c) {
    auto *a1 = (__cbuf__ T*)0, *b1 = (__cbuf__ T*)0x4000, *more1 = (__cbuf__ T*)0x8000;
    auto *a0 = (__ca__ T*)0, *b0 = (__cb__ T*)0;
    auto* c0 = (__cc__ SUM*)0;
    load_gm_to_cbuf(a1, a, 0, 8, 1, 0, 0, inc);
    load_gm_to_cbuf(b1, b, 0, 8, 1, 0, 0, inc);
    load_gm_to_cbuf(more1, more, 0, 1, 1, 0, 0, inc);
    pipe_barrier(PIPE_ALL);
    LOADS;
    pipe_barrier(PIPE_ALL);
    PRODUCT;
    pipe_barrier(PIPE_ALL);
    set_nd_para(1);
    copy_matrix_cc_to_gm(c, c0, 0, COLS, 16, COLS, 16, 0, NoQuant, 0, false, true);
}
"""


def multiply(aicsim, loads, product, cols, **operands):
    """Sixteen rows. Each operand is given as it lies in L1."""
    is_half = operands["a"].dtype == np.float16
    words = {"LOADS": loads, "PRODUCT": product, "COLS": cols, "SUM": "float" if is_half else "int"}
    source = f"using T = {'half' if is_half else 'int8_t'};\n{CUBE}"
    for word, text in words.items():
        source = source.replace(word, str(text))
    args = {"c": np.zeros((16, cols), np.float32 if is_half else np.int32)}
    for name in ("a", "b", "more"):
        data = operands.get(name, operands["a"]).ravel()
        args[name] = np.pad(data, (0, 4096 // data.itemsize - data.size))
    return aicsim.run(source, "--ascend-c", LIBRARY, args=args, save=["c"])


def result_of(run):
    assert (run.status, run.findings) == (0, []), run.output
    return run.saved["c"]


def fractals(matrix, width):
    """The columns in groups of `width`, one group after the other."""
    return matrix.reshape(len(matrix), -1, width).transpose(1, 0, 2)


def nibbles(matrix):
    return (matrix[..., 0::2] & 15 | matrix[..., 1::2] << 4).astype(np.int8)


def unfold(name, source, columns, first_column=0, channels=None):
    return (
        f"{name}({source}, {columns}, 16, {first_column}, 0, 1, 1, 1, 1, 1, 1, false, false, false, false, "
        f"{channels or columns})"
    )


def test_a_product_of_4_bit_integers(aicsim):
    a, b = RNG.integers(-8, 8, (16, 192)), RNG.integers(-8, 8, (128, 64))
    loads = f"""set_fmatrix(16 | 1 << 16);
        {unfold("img2colv2_cbuf_to_ca_s4", "(void*)a0, (void*)a1", 128, 64, 192)};
        load_cbuf_to_cb_transpose_s4((void*)b0, (void*)b1, 0, 2, 1, 3, inc, 0)"""
    product = "mad_s4(c0, (void*)a0, (void*)b0, 16, 128, 64, 0, false, false, true)"
    run = multiply(aicsim, loads, product, 64, a=nibbles(fractals(a, 64)), b=nibbles(b))
    assert np.array_equal(result_of(run), a[:, 64:] @ b)


SPARSE_LOADS = """load_cbuf_to_ca(a0, a1, 0, 4, 1, 0, 0, false, inc);
    load_cbuf_to_cb_sp(b0, (__cbuf__ T*)((uint64_t)b1 | (uint64_t)(%s) << 32), 0, 2)"""
SPARSE_PRODUCT = "mad_sp(c0, a0, b0, 16, 128, 16, 0, false, true)"


def test_a_sparse_product_takes_two_of_every_four(aicsim):
    a, kept = RNG.integers(-9, 9, (16, 128), np.int8), RNG.integers(-9, 9, (16, 64), np.int8)
    places = np.sort(RNG.random((16, 32, 4)).argsort()[..., :2])
    b = np.zeros((16, 32, 4), int)
    np.put_along_axis(b, places, kept.reshape(16, 32, 2), 2)
    choices = ((places - [0, 1]).reshape(16, 16, 4) << [0, 2, 4, 6]).sum(axis=2).astype(np.int8)
    operands = {"a": fractals(a, 32), "b": fractals(kept, 32), "more": fractals(choices, 8)}
    run = multiply(aicsim, SPARSE_LOADS % "more1", SPARSE_PRODUCT, 16, **operands)
    assert np.array_equal(result_of(run), a @ b.reshape(16, 128).T)


def test_a_sparse_product_needs_its_indices_written(aicsim):
    run = multiply(aicsim, SPARSE_LOADS % 0x9000, SPARSE_PRODUCT, 16, a=np.ones(2048, np.int8))
    assert "uninitialized-read" in [finding["rule"] for finding in run.findings], run.output


HALVES = RNG.integers(-4, 4, (2, 16, 16)).astype(np.float16)
PLAIN_A = "load_cbuf_to_ca(a0, a1, 0, 1, 1, 0, 0, false, inc)"
TRANSPOSED_B = unfold("img2colv2_cbuf_to_cb", "b0, b1", 16)
HALF_PRODUCT = "mad(c0, a0, b0, 16, 16, 16, 0, false, false, true)"


@pytest.mark.parametrize(
    "loads, expect",
    [
        (
            "load_gm_to_ca(a0, a, 0, 1, 1, 0, 0, inc); load_gm_to_cb(b0, b, 0, 1, 1, 0, 0, inc)",
            lambda a, b: a @ b.T,
        ),
        (f"{PLAIN_A}; create_cb_matrix(b0, 1 | 1 << 16, (half)2)", lambda a, b: a @ np.full((16, 16), 2)),
        (f"{PLAIN_A}; set_fmatrix(16 | 1 << 16 | 255ULL << 56); {TRANSPOSED_B}", lambda a, b: a @ b),
        (
            f"""set_fmatrix(16 | 1 << 16); {TRANSPOSED_B};
            set_l1_3d_size(0x4100); {unfold("img2colv2_cbuf_to_ca", "a0, b1", 16)}""",
            lambda a, b: np.vstack([b[:8], a[:8]]) @ b,
        ),
    ],
    ids=["from GM", "a fill", "padding that is not reached", "a boundary in L1"],
)
def test_other_ways_into_l0(aicsim, loads, expect):
    run = multiply(aicsim, loads, HALF_PRODUCT, 16, a=HALVES[0], b=HALVES[1])
    assert np.array_equal(result_of(run), expect(*HALVES))


@pytest.mark.parametrize("setting", ["set_fmatrix(8 | 1 << 16 | 1ULL << 56)", "set_l3d_rpt(2 << 16)"])
def test_a_transposing_load_that_is_not_modelled_stops(aicsim, setting):
    loads = f"{PLAIN_A}; set_fmatrix(16 | 1 << 16); {setting}; {TRANSPOSED_B}"
    run = multiply(aicsim, loads, HALF_PRODUCT, 16, a=HALVES[0])
    assert run.status == 2 and "img2colv2_cbuf_to_cb" in run.kernel["reason"]


def test_the_scalar_unit_rounds_and_reads_the_place_of_a_maximum(aicsim):
    source = """#include "kernel_operator.h"
extern "C" __global__ __vector__ void k(__gm__ float* in, __gm__ int* out) {
    out[0] = conv_f322s32a(2.5f), out[1] = conv_f322s32r(2.5f);
    out[2] = conv_f322s32c(-2.5f), out[3] = conv_f322s32f(-2.5f);
    out[4] = (float)conv_f322f16o(2048.5f);
    auto* values = (__ubuf__ float*)get_imm(0);
    copy_gm_to_ubuf(values, in, 0, 1, 8, 0, 0);
    pipe_barrier(PIPE_ALL);
    set_vector_mask(0, -1);
    vcmax(values + 64, values, 1, 1, 1, 8, VALUE_INDEX);
    pipe_barrier(PIPE_ALL);
    const int64_t found = get_max_min_cnt();
    out[5] = found, out[6] = found >> 32;
}
"""
    values = np.where(np.arange(64) == 37, 3, 1).astype(np.float32)
    run = aicsim.run(
        source, "--ascend-c", LIBRARY, args={"in": values, "out": np.zeros(7, np.int32)}, save=["out"]
    )
    assert run.status == 0, run.output
    assert list(run.saved["out"]) == [3, 2, -2, -3, 2050, np.float32(3).view(np.int32), 37]
