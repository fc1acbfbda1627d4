"""How `aicsim run` gets values into a kernel and out again."""

import numpy as np
import pytest
from snippets import PRELUDE, SIMPLER, line_of, lines_of

SCALARS = PRELUDE + """
__global__ AICORE void echo(__gm__ double* out, int8_t a, float b, uint16_t c, half d, int64_t e, double f,
                            bool g, uint32_t h, int32_t i, bfloat16_t j, __gm__ float* optional) {
    const double all[] = {double(a), b, double(c), float(d), double(e), f, double(g), double(h), double(i),
                          float(j), double(optional == nullptr)};
    for (int k = 0; k < 11; ++k) out[k] = all[k];
    dcci(out, cache_line_t::ENTIRE_DATA_CACHE);
}
"""

COPY = PRELUDE + """
__global__ AICORE void copy(__gm__ uint8_t* out, __gm__ uint8_t* in, __gm__ int32_t* ints,
                            __gm__ float* reals, int32_t bytes) {
    for (int k = 0; k < bytes; ++k) out[k] = in[k];
    dcci(out, cache_line_t::ENTIRE_DATA_CACHE);
}
"""

TASK = SIMPLER + """
[[block_local]] static int32_t visits = 10;

extern "C" __aicore__ void kernel_entry(__gm__ int64_t* args) {
    // Unpack tensor: out_inline12__ssa_v0
    __gm__ ChipTensor* out_inline12__ssa_v0_tensor = reinterpret_cast<__gm__ ChipTensor*>(args[0]);
    __gm__ float* out_inline12__ssa_v0 =
        reinterpret_cast<__gm__ float*>(out_inline12__ssa_v0_tensor->buffer.addr) +
        out_inline12__ssa_v0_tensor->start_offset;
    __gm__ ChipTensor* table = reinterpret_cast<__gm__ ChipTensor*>(args[1]);
    // Unpack scalar: scale__ssa_v0
    union { uint64_t u64; float val; } scale__ssa_v0_conv;
    scale__ssa_v0_conv.u64 = args[2];
    float scale__ssa_v0 = scale__ssa_v0_conv.val;
    int32_t mode = static_cast<int32_t>(args[3]);
    // Unpack CommContext: peers
    __gm__ int64_t* peers = reinterpret_cast<__gm__ int64_t*>(args[4]);

    visits += 1 + get_block_idx(args);
    for (int k = 0; k < 200; ++k) pipe_barrier(PIPE_MTE2);  // so that the blocks take turns
    __gm__ float* mine = out_inline12__ssa_v0 + 16 * get_block_idx(args);
    mine[0] = visits;
    mine[1] = get_block_num(args);
    mine[2] = scale__ssa_v0;
    mine[3] = table->shapes[0];
    mine[4] = table->shapes[1];
    if (mode == 1) {
        __gm__ uint8_t* workspace = get_dma_workspace(args, DMA_WORKSPACE_SDMA);
        mine[5] = 7 + workspace[0] + workspace[40 * 1024 - 1];
    }
    if (mode == 2) mine[5] = get_dma_workspace(args, DMA_WORKSPACE_URMA) == nullptr;
    if (mode == 3) mine[5] = peers[2];
    dcci(mine, cache_line_t::SINGLE_CACHE_LINE);
}
"""


def test_scalars_of_every_type_arrive(aicsim):
    given = dict(a=-7, b=0.25, c="0xFFFF", d=1.5, e=-(2**40), f=1e100, g="true", h=2**32 - 1, j=-3)
    args = {"out": np.zeros(11), **given, "9": -5, "optional": "null"}
    run = aicsim.run(SCALARS, args=args, save=["out"])
    assert run.status == 0, run.output
    assert run.saved["out"].tolist() == [-7, 0.25, 65535, 1.5, -(2**40), 1e100, 1, 2**32 - 1, -5, -3, 1]


def test_the_report_says_what_was_invented(aicsim):
    run = aicsim.run(SCALARS, args={"a": 3})
    assert {name: run.kernel["args"][name] for name in "abgi"} == {"a": 3, "b": 0.5, "g": 1, "i": 16}


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("dtype", ["<f4", ">f4", ">i2", "<f2", "?", "V2"])
def test_arrays_are_row_major_in_gm_and_keep_their_form(aicsim, dtype, order):
    numbers = np.arange(24).reshape(2, 3, 4) % 7
    values = numbers.astype("<u2").view(dtype) if dtype == "V2" else numbers.astype(dtype)
    array = np.asarray(values, order=order)
    args = {"out": np.zeros(array.nbytes, np.uint8), "in": array, "bytes": array.nbytes}
    run = aicsim.run(COPY, args=args, save=["out", "in"])
    assert run.saved["out"].tobytes() == array.astype(array.dtype.newbyteorder("<")).tobytes("C")
    saved = run.saved["in"]
    assert (saved.dtype, saved.shape, saved.strides) == (array.dtype, array.shape, array.strides)
    assert saved.tobytes() == array.tobytes()


@pytest.mark.parametrize("version", [(2, 0), (3, 0)])
@pytest.mark.parametrize("array", [np.array(5, np.int32), np.zeros((0, 3), np.int32)])
def test_later_versions_and_odd_shapes(aicsim, version, array):
    with open(aicsim.folder / "odd.npy", "wb") as file:
        np.lib.format.write_array(file, array, version)
    run = aicsim.run(COPY, args={"ints": "odd.npy"}, save=["ints"])
    assert run.saved["ints"].shape == array.shape and (run.saved["ints"] == array).all()


def test_invented_buffers_can_be_described(aicsim):
    args = {"ints.bytes": 8192, "ints.fill": 5, "ints.step": 2, "ints[1500]": -9, "reals.bytes": 16384}
    run = aicsim.run(COPY, args=args, save=["ints", "reals"])
    expected = 5 + 2 * np.arange(2048)
    expected[1500] = -9
    assert (run.saved["ints"] == expected).all()
    reals = run.saved["reals"]
    assert reals.min() > 0 and reals.max() <= 1 and len(set(reals)) > 32
    assert (reals[:1024] != reals[1024:2048]).any()


def test_a_pointer_past_a_given_buffer_is_reported_and_the_run_goes_on(aicsim):
    run = aicsim.run(COPY, args={"out": np.zeros(8, np.uint8), "bytes": 12}, save=["out"])
    assert run.rules() == ["out-of-bounds"]
    assert lines_of(run.findings[0]) == {line_of(COPY, "out[k]")}
    assert run.findings[0]["args"]["bytes"] == 12
    assert run.saved["out"].tolist() == [1] * 8


def run_task(aicsim, *options, **args):
    return aicsim.run(TASK, *options, args={"out": np.zeros((3, 16), np.float32), **args}, save=["out"])


def test_simplers_slots_contexts_and_statics(aicsim):
    run = run_task(aicsim, "--blocks", 3, table=np.zeros((5, 6), np.int16), scale=2.5, mode=0)
    assert run.status == 0, run.output
    assert run.saved["out"][:, :5].tolist() == [[11 + block, 3, 2.5, 5, 6] for block in range(3)]


def test_an_invented_shape_can_be_set(aicsim):
    run = run_task(aicsim, **{"table.shape[1]": 9, "2": 4})
    assert run.saved["out"][0, 2:5].tolist() == [4, 32768, 9]


@pytest.mark.parametrize("arch, notes", [("a2a3", []), ("a5", ["dma-workspace"])])
def test_the_sdma_workspace_is_live_and_zeroed(aicsim, arch, notes):
    run = run_task(aicsim, "--arch", arch, mode=1)
    assert (run.status, run.rules("warning"), run.rules("note")) == (0, [], notes)
    assert run.saved["out"][0, 5] == 7


def test_the_urma_workspace_is_null_with_a_warning(aicsim):
    run = run_task(aicsim, mode=2)
    assert (run.status, run.rules("warning"), run.saved["out"][0, 5]) == (0, ["dma-workspace"], 1)
    assert lines_of(run.findings[0]) == {line_of(TASK, "DMA_WORKSPACE_URMA")}


def test_a_communication_context_needs_a_peer(aicsim):
    run = run_task(aicsim, mode=3)
    assert run.status == 2 and run.kernel["reason"].startswith("needs a peer device")


def test_run_finds_inputs_that_make_the_kernel_work_but_keeps_those_given(aicsim):
    kernel = aicsim.root / "tools/benchmark/kernels/small.cpp"
    found = aicsim.run(kernel, "--trace", "trace.json")
    assert found.status == 0 and found.kernel["args"]["n"] >= 4096
    assert found.kernel["coverage"]["reached"] == found.kernel["coverage"]["sites"]
    assert (aicsim.folder / "trace.json").read_text().count('"TSTORE"') >= 1
    assert aicsim.run(kernel, args={"n": 16}).kernel["reason"] == "no instruction ran"
