"""Operators in Ascend C: their definitions, their tiling functions, and the cases made from them."""

import json

import numpy as np
import pytest
from ascend_c import DEFINITION, LIBRARY, OPERATOR_KERNEL, TILING, write_operator


def run(aicsim, kernel, *options, **more):
    return aicsim.run(kernel, "--ascend-c", LIBRARY, *options, **more)


def cases_of(result):
    return result.kernel["ascend_c"]["cases"]


def test_check_finds_shapes_that_the_tiling_function_takes(aicsim):
    result = run(aicsim, write_operator(aicsim), command="check")
    assert result.status == 0, result.output
    assert {case["tiling"] for case in cases_of(result)} == {"from the tiling function"}
    assert {case["args"]["x.dtype"] for case in cases_of(result)} == {"float32", "float16"}
    assert [f["rule"] for f in result.findings] == ["unchecked-entry"]


def test_a_file_gives_the_shape_and_the_type_and_a_key_is_searched_for(aicsim):
    x = np.arange(2 * 3 * 32, dtype=np.float16).reshape(2, 3, 32)
    result = run(aicsim, write_operator(aicsim), args={"x": x, "y": 0 * x, "tiling_key": 2}, save=["y"])
    assert (result.status, result.kernel["blocks"]) == (0, 2), result.output
    assert (result.saved["y"] == x + 2).all()


def test_the_tiling_function_sees_the_values_of_a_file(aicsim):
    tiling = TILING.replace(
        "SetBlockDim(shape.GetDim(0))", "SetBlockDim(*context->GetInputTensor(0)->GetData<float>())"
    )
    x = np.full((4, 1, 16), 3, dtype=np.float32)
    assert run(aicsim, write_operator(aicsim, tiling=tiling), args={"x": x}).kernel["blocks"] == 3


def test_a_fault_on_a_real_tiling_is_an_error_whose_command_shows_it_again(aicsim):
    result = run(aicsim, write_operator(aicsim, room=256), command="check")
    (command, *_) = [f["command"] for f in result.findings if f["rule"] == "out-of-bounds"]
    assert "error[out-of-bounds]" in aicsim(*command.split()[1:]).output


def test_a_launch_file_gives_shapes_types_and_attributes(aicsim):
    args = {"x.shape": [3, 2, 16], "x.dtype": "float16", "mode": "twice"}
    aicsim.write(
        "aicsim.json", json.dumps({"version": 1, "kernels": [{"files": "**/shift.cpp", "args": args}]})
    )
    result = run(aicsim, write_operator(aicsim))
    assert (result.status, result.kernel["blocks"], cases_of(result)[0]["tiling_key"]) == (0, 3, 2)


def test_a_given_shape_that_is_refused_is_told_with_the_functions_reason(aicsim):
    result = run(aicsim, write_operator(aicsim), args={"x.shape": "8,64"})
    assert result.status == 2 and "x needs three axes" in result.output


def test_without_its_tiling_function_a_fault_is_a_warning_until_every_field_is_given(aicsim):
    kernel = write_operator(aicsim, room=32, tiling=TILING + "#include <absent.h>\n")
    invented = run(aicsim, kernel, args={"tiling.width": 64})
    assert invented.rules() == [] and "out-of-bounds" in invented.rules("warning"), invented.output
    assert "absent.h" in cases_of(invented)[0]["tiling"]
    assert "out-of-bounds" in run(aicsim, kernel, args={"tiling.width": 64, "tiling.rows": 1}).rules()


def write_operator_with_bias(aicsim, check, bias_type="ge::DT_FLOAT, ge::DT_FLOAT16", room=256):
    """The width of its rows is that of the bias."""
    tiling = TILING.replace(
        "shape.GetDim(2);", "context->GetInputShape(1)->GetStorageShape().GetDim(2);" + check
    )
    kernel = write_operator(aicsim, room, tiling)
    bias = f'Input("bias").DataType({{{bias_type}}}).Format({{ge::FORMAT_ND, ge::FORMAT_ND}});'
    aicsim.write("shift/op_host/shift_def.cpp", DEFINITION.replace('Output("y")', bias + 'Output("y")'))
    kernel.write_text(kernel.read_text().replace("GM_ADDR y", "GM_ADDR bias, GM_ADDR y"))
    return kernel


FITS = "if (width != shape.GetDim(2)) return ge::GRAPH_FAILED;"


def test_an_overrun_on_shapes_that_the_host_does_not_hold_together_is_a_warning(aicsim):
    loose = run(aicsim, write_operator_with_bias(aicsim, ""))
    assert loose.rules() == [] and "`bias.shape` is invented" in loose.output, loose.output
    given = {"x.shape": "2,4,128", "bias.shape": "1,1,128"}
    assert "out-of-bounds" in run(aicsim, write_operator_with_bias(aicsim, ""), args=given).rules()
    assert "out-of-bounds" in run(aicsim, write_operator_with_bias(aicsim, FITS)).rules()


@pytest.mark.parametrize("command", ["run", "check"])
def test_a_missing_order_is_an_error_on_any_shapes(aicsim, command):
    kernel = write_operator_with_bias(aicsim, "", room=2048)
    kernel.write_text(
        kernel.read_text().replace("queue.EnQue(a);", "").replace("a = queue.DeQue<DTYPE_X>();", "")
    )
    assert "race" in run(aicsim, kernel, command=command).rules()


def test_a_warning_in_one_case_does_not_hide_the_same_fault_as_an_error_in_another(aicsim):
    # The host checks the bias in the larger cases only.
    kernel = write_operator_with_bias(aicsim, f"if (shape.GetDim(1) > 1000) {FITS}")
    assert run(aicsim, kernel).rules() == []
    assert "out-of-bounds" in run(aicsim, kernel, command="check").rules()


def test_invented_indices_do_not_excuse_an_overrun_of_ub(aicsim):
    kernel = write_operator_with_bias(aicsim, FITS, "ge::DT_INT32, ge::DT_INT32", room=0x30000)
    assert "past the end of UB" in " ".join(
        f["message"] for f in run(aicsim, kernel).findings if f["severity"] == "error"
    )


def test_of_two_headers_of_a_name_the_repositorys_common_one_is_taken(aicsim):
    aicsim.write(".git/HEAD", "")
    aicsim.write("common/inc/op_host/base.h", "")
    aicsim.write("pool/op_host/base.h", "#error another operator's")
    kernel = write_operator(aicsim, tiling='#include "op_host/base.h"\n' + TILING)
    assert cases_of(run(aicsim, kernel))[0]["tiling"] == "from the tiling function"


def test_a_header_of_another_operator_is_found_where_it_would_be_installed(aicsim):
    aicsim.write(".git/HEAD", "")
    aicsim.write("norm/base/op_kernel/sizes.h", "#define ROOM 2048\n")
    write_operator(aicsim)
    kernel = aicsim.write("shift/op_kernel/shift.cpp", '#include "../base/sizes.h"\n' + OPERATOR_KERNEL)
    assert run(aicsim, kernel).status == 0


KERNEL_TEST = """#include "tikicpulib.h"
#include "gtest/gtest.h"
%s
struct ShiftTest : testing::Test {};
TEST_F(ShiftTest, twice) {
    auto *x = (float*)AscendC::GmAlloc(64), *y = (float*)AscendC::GmAlloc(64);
    auto* sizes = (ShiftTiling*)AscendC::GmAlloc(sizeof(ShiftTiling));
    for (int i = 0; i < 16; ++i) x[i] = i;
    sizes->rows = 1, sizes->width = 16;
    ICPU_SET_TILING_KEY(2);
    ICPU_RUN_KF(shift, 1, (uint8_t*)x, (uint8_t*)y, nullptr, (uint8_t*)sizes);
    EXPECT_EQ(y[15], 17);
}
"""


@pytest.mark.parametrize("includes_kernel", [False, True])
def test_a_kernel_test_runs_through_the_stand_in_for_the_cpu_library(aicsim, includes_kernel):
    kernel = write_operator(aicsim)
    declaration = 'extern "C" __global__ __aicore__ void shift(GM_ADDR, GM_ADDR, GM_ADDR, GM_ADDR);'
    test = aicsim.write(
        "shift/tests/ut/op_kernel/test_shift.cpp",
        KERNEL_TEST % ('#include "../../../op_kernel/shift.cpp"' if includes_kernel else declaration),
    )
    sources = [test] if includes_kernel else [test, kernel]
    built = aicsim("c++", "--ascend-c", LIBRARY, *sources, "-lgtest", "-lgtest_main", "-pthread", "-o", "app")
    assert built.status == 0, built.output
    ran = aicsim("exec", "./app")
    assert ran.status == 0 and "[  PASSED  ] 1 test" in ran.output, ran.output
    assert "warning[" not in ran.output, ran.output
