"""Makes build folders around the kernels of tests/kernels/programs."""

import numpy as np
from conftest import ROOT

SOURCES = ROOT / "tests/kernels/programs"
CORES = {"fill": "aiv", "touch": "aiv", "add": "aiv", "cube": "aic"}
KERNELS = [
    {"func_id": number, "source": str(SOURCES / f"{name}.cpp"), "core_type": core}
    for number, (name, core) in enumerate(CORES.items())
]

HEAD = """#include "pto_orchestration_api.h"
enum { kFill, kRead, kAdd, kCube };
ChipTensor rows(const ChipTensor& whole, uint32_t first, uint32_t count = 1) {
    const uint32_t shape[] = {count, 64}, offsets[] = {first, 0};
    return whole.view(shape, offsets);
}
#define SUBMIT(kernel, ...) [&] { CoreTaskArgs a; __VA_ARGS__; return rt_submit_aiv_task(kernel, a); }()
extern "C" void entry(const ChipTaskArgs& orch_args) {
    const ChipTensor& x = orch_args.tensor(0).ref();
    const ChipTensor& y = orch_args.tensor(1).ref();
    const ChipTensor x0 = rows(x, 0), x1 = rows(x, 1), y0 = rows(y, 0);
    const uint32_t shape[] = {1, 64}, origin[] = {0, 0};
    const TensorCreateInfo fresh(shape, 2);
"""
FIRST_LINE = HEAD.count("\n") + 1


def write_folder(aicsim, source, kernels=KERNELS, runtime="tensormap_and_ringbuffer"):
    config = {
        "RUNTIME_CONFIG": {"runtime": runtime},
        "ORCHESTRATION": {"source": str(source), "function_name": "entry"},
        "KERNELS": kernels,
    }
    aicsim.write("model/kernel_config.py", "".join(f"{key} = {value!r}\n" for key, value in config.items()))
    return (aicsim.folder / "model").relative_to(aicsim.folder)


def run_program(aicsim, body, *options, args=None, save=(), head="", **folder):
    """`body` has two tensors of 4 rows, x and y, which start as zeros."""
    aicsim.write("model/orchestration.cpp", f"{HEAD}{body}\n}}\n{head}")
    zeros = np.zeros((4, 64), np.float32)
    path = write_folder(aicsim, "orchestration.cpp", **folder)
    return aicsim.run(
        path, *options, args={"x": zeros, "y": zeros, **(args or {})}, save=save, command="program"
    )
