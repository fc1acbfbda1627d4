"""What the kernel headers and the control instructions do by themselves."""

import numpy as np
import pytest
from tile_cases import BF16, F16, F32, I64, RNG, U16, cast

SCALARS = """
extern "C" __global__ __aicore__ void scalars(__gm__ float* in, __gm__ half* halves,
                                              __gm__ bfloat16_t* brains, __gm__ float* back, int n) {
    for (int i = 0; i < n; ++i) {
        halves[i] = in[i];
        brains[i] = in[i];
        back[i] = halves[i];
    }
    dcci(nullptr, ENTIRE_DATA_CACHE);
    dsb(DSB_DDR);
}
"""


def test_half_precision_scalars_round_to_nearest_even(aicsim):
    halves = RNG.integers(0, 0x7BFF, 300).astype(U16)
    ties = (halves.view(F16).astype(F32) + (halves + 1).view(F16).astype(F32)) / 2
    edges = [0, -0.0, np.inf, 65504, 65519.9, 65520, 2.0**-24, 2.0**-25, 2.0**-25 * 1.01, 1e-40, 3.4e38]
    values = np.concatenate([ties, -np.nextafter(ties, np.inf), np.array(edges, F32)])
    outputs = {"halves": np.zeros_like(values, U16), "brains": np.zeros_like(values, U16), "back": values}
    run = aicsim.run(SCALARS, args={"in": values, "n": len(values), **outputs}, save=outputs)
    assert run.status == 0, run.output
    assert np.array_equal(run.saved["halves"], cast(values, F16).view(U16))
    assert np.array_equal(run.saved["brains"], cast(values, BF16).view(U16))
    assert run.saved["back"].tobytes() == cast(values, F16).astype(F32).tobytes()


POSITIONS = """
#define get_subblockid() 5
#include <pto/pto-inst.hpp>
#undef get_subblockid
using namespace pto;
extern "C" __global__ AICORE void positions(__gm__ int64_t* out) {
#ifdef __DAV_VEC__
    // Every core has its own UB behind the same pointer, however often the cores take turns.
    auto* mine = reinterpret_cast<__ubuf__ int64_t*>(64);
    *mine = 10 * block_idx + get_subblockid();
    SYNCALL<SyncCoreType::AIVOnly>();
    Tile<TileType::Vec, int64_t, 1, 16> tile;
    TASSIGN(tile, 0);
    Event<Op::TLOAD, Op::TADD> events[10];
    Event<Op::TADD, Op::TSTORE_VEC> other;
    const TileShape2D<half, DYNAMIC, DYNAMIC, Layout::NZ> fractals(48, 32);
    const int64_t seen[] = {tile.GetValue(8), block_num, get_subblockdim(), aicsim::subblock_id(),
                            events[9].token, other.token, fractals.shape[1], fractals.shape[2]};
    const int64_t block_idx = 2 * get_block_idx() + get_subblockid();
    for (int i = 0; i < 8; ++i) st_dev(seen[i], out + 8 * block_idx, 8 * i);
#endif
}
"""


def test_each_core_knows_its_place(aicsim):
    run = aicsim.run(POSITIONS, "--core", "mixed", "--blocks", 2, args={"out": np.zeros((4, 8), I64)},
                     save=["out"])
    assert (run.status, run.findings) == (0, []), run.output
    assert run.saved["out"].tolist() == [[mine, 2, 2, 5, 1, 0, 2, 3] for mine in (0, 1, 10, 11)]


MISUSES = """
#include <pto/pto-inst.hpp>
using namespace pto;
extern "C" __global__ AICORE void misuse(__gm__ float* out, int which) {
    Tile<TileType::Vec, float, 1, 64> tile;
    TASSIGN(tile, 0);
    TEXPANDS(tile, 1);
    if (which == 0) *out = tile.data()[3];
    pipe_barrier(PIPE_ALL);
    if (which == 1) ((__ubuf__ float*)0x50000)[0] = 1;
    if (which == 2) tile.data()[0] = tile.data()[64];
    if (which == 3) set_flag(PIPE_ALL, PIPE_V, EVENT_ID0);
    if (which == 4) pipe_barrier(PIPE_V);
    if (which == 5) set_mask_count();
    if (which == 6) set_atomic_f32();
    if (which == 7) trap();
    if (which == 8) vadd(tile.data(), tile.data(), tile.data(), 1, 1, 1, 1, 8, 8, 8);
    if (which == 9) dcci(out, SINGLE_CACHE_LINE, CACHELINE_UB);
}
"""


def line_of(which):
    return next(i for i, line in enumerate(MISUSES.splitlines(), 1) if f"which == {which}" in line)


@pytest.mark.parametrize("which, severity, rule", [
    (0, "error", "race"), (1, "error", "out-of-bounds"), (2, "error", "uninitialized-read"),
    (3, "error", "invalid-instruction"), (4, "error", "invalid-instruction"),
    (5, "warning", "event-leak"), (6, "warning", "event-leak")])
def test_misuse_is_cited(aicsim, which, severity, rule):
    run = aicsim.run(MISUSES, "--arch", "a5", args={"which": which})
    cited = {(finding["severity"], finding["rule"], place["line"])
             for finding in run.findings for place in finding["locations"]}
    assert (severity, rule, line_of(which)) in cited, run.output


@pytest.mark.parametrize("which, cause", [(7, "trap"), (8, "`vadd` is not available on a5"), (9, "UB lines")])
def test_what_is_not_modelled_ends_the_run(aicsim, which, cause):
    run = aicsim.run(MISUSES, "--arch", "a5", args={"which": which})
    assert run.status == 2 and cause in run.kernel["reason"] and f":{line_of(which)}" in run.output


SIMPLER = """
#include "intrinsic.h"
#include "pipe_sync.h"
#include "tensor.h"
extern "C" __aicore__ void kernel_entry(__gm__ int64_t* args) {
    auto* tensor = reinterpret_cast<__gm__ Tensor*>(args[0]);
    auto* out = reinterpret_cast<__gm__ int64_t*>(tensor->buffer.addr) + tensor->start_offset;
    st_dev(tensor->nbytes() + get_block_num(args), out + 8 * get_block_idx(args), 0);
    pipe_sync();
}
"""


def test_simpler_headers_need_no_checkout(aicsim):
    run = aicsim.run(SIMPLER, "--blocks", 3, args={"0": np.zeros((3, 8), I64)}, save=["0"])
    assert run.status == 0, run.output
    assert run.saved["0"][:, 0].tolist() == [3 * 8 * 8 + 3] * 3


LIBRARY = """#pragma once
#define AICORE [aicore]
uint32_t get_block_idx();
template <class T> struct plain { using type = T; };
template <class T> struct plain<__gm__ T> { using type = T; };
AICORE inline __attribute__((always_inline)) void TNEG(uint64_t address) {
    __ubuf__ float* values = (__ubuf__ plain<float>::type*)address;
    vector_dup(values, 1.0f, 1, 1, 1, 8, 8);
    vmuls(values, values, -1.0f, 1, 1, 1, 8, 8);
}
"""
USES_LIBRARY = """#include <pto/pto-inst.hpp>
extern "C" __global__ AICORE void negate() {
    TNEG(0);
}
"""


def test_a_fault_in_a_checkout_cites_the_user_first(aicsim):
    aicsim.write("isa/include/pto/pto-inst.hpp", LIBRARY)
    run = aicsim.run(USES_LIBRARY, "--pto-isa", "isa")
    assert run.rules() == ["race"], run.output
    places = run.findings[0]["locations"]
    assert {(place["line"], place["library"][-1]["line"]) for place in places} == {(3, 8), (3, 9)}
    assert "isa/include/pto/pto-inst.hpp:9" in run.output


@pytest.mark.parametrize("options, cause", [(["isa", "--arch", "a5"], "a2a3 only"), (["."], "no checkout")])
def test_a_checkout_that_cannot_serve_is_refused(aicsim, options, cause):
    aicsim.write("isa/include/pto/pto-inst.hpp", LIBRARY)
    run = aicsim.run(USES_LIBRARY, "--pto-isa", *options)
    assert run.status == 2 and cause in run.output


def test_what_generated_a2a3_kernels_declare_and_include_for_themselves(aicsim):
    source = """
typedef struct { unsigned char v; } hifloat8_t;
typedef struct { unsigned char v; } float8_e4m3_t;
#include "common/pto_instr.hpp"
extern "C" __global__ AICORE void own_types(__gm__ int32_t* out) { out[0] = sizeof(hifloat8_t); }
"""
    run = aicsim.run(source)
    assert run.status == 0, run.output
