"""Operators in Ascend C: their definitions, their tiling functions, and the cases made from them."""

import json

import numpy as np
from ascend_c import LIBRARY, OPERATOR_KERNEL, TILING, write_operator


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


def test_a_header_of_another_operator_is_found_where_it_would_be_installed(aicsim):
    aicsim.write(".git/HEAD", "")
    aicsim.write("norm/base/op_kernel/sizes.h", "#define ROOM 2048\n")
    write_operator(aicsim)
    kernel = aicsim.write("shift/op_kernel/shift.cpp", '#include "../base/sizes.h"\n' + OPERATOR_KERNEL)
    assert run(aicsim, kernel).status == 0


def test_a_kernel_test_runs_through_the_stand_in_for_the_cpu_library(aicsim):
    types = "#define ROOM 2048\n#define DTYPE_X float\nstruct Sizes { unsigned rows, width; };\n"
    kernel = OPERATOR_KERNEL.replace("GET_TILING_DATA(", "GET_TILING_DATA_WITH_STRUCT(Sizes, ")
    main = """int main() {
    auto *x = (float*)GmAlloc(64), *y = (float*)GmAlloc(64);
    auto* sizes = (Sizes*)GmAlloc(sizeof(Sizes));
    for (int i = 0; i < 16; ++i) x[i] = i;
    *sizes = {1, 16};
    ICPU_SET_TILING_KEY(2);
    ICPU_RUN_KF(shift, 1, (uint8_t*)x, (uint8_t*)y, nullptr, (uint8_t*)sizes);
    printf("last is %g\\n", y[15]);
}
"""
    aicsim.write("test.cpp", '#include "tikicpulib.h"\n' + types + kernel + main)
    built = aicsim("c++", "--ascend-c", LIBRARY, "--npu-arch=dav-2201", "test.cpp", "-o", "app")
    assert built.status == 0, built.output
    assert "last is 17" in aicsim("exec", "./app").output
