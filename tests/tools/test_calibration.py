"""The calibration tool, and that its formulas are the simulator's."""

import itertools
import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

TOOL = Path(__file__).resolve().parents[2] / "tools" / "calibration" / "calibrate.py"
HEADER = "arch,instruction,dtype,rows,cols,extra,cycles\n"

ONE_INSTRUCTION = """
#include <pto/pto-inst.hpp>
using namespace pto;
extern "C" __global__ AICORE void one(__gm__ float* x) {
    Tile<TileType::Vec, float, 1, 6400> a, b;
    TASSIGN(a, 0);
    TASSIGN(b, 32768);
    GlobalTensor<float, Shape<1, 1, 1, 1, 6400>, pto::Stride<1, 1, 1, 6400, 1>> span(x);
    TEXP(a, a);
    TLOAD(b, span);
}
"""


def calibrate(aicsim, text):
    rows, chip = aicsim.write("rows.csv", text), aicsim.folder / "mine.json"
    command = [sys.executable, TOOL, rows, "--out", chip, "--aicsim", aicsim.program]
    return subprocess.run(command, env=aicsim.env, capture_output=True, text=True), chip


def test_a_fitted_chip_predicts_sizes_that_were_not_measured(aicsim):
    text = HEADER
    for repeats in (1, 2, 8, 32, 64):
        text += f"a2a3,vexp,fp32,,,mode=isolated;repeat={repeats},{40 + 5 * repeats}\n"
    for size in (512, 1024, 16384, 32768, 65536, 131072):
        text += f"a2a3,mov_gm_to_ub,,,,bytes={size},{max(500, 300 + size // 32)}\n"
    process, chip = calibrate(aicsim, text)
    assert process.returncode == 0, process.stderr
    fitted = json.loads(chip.read_text())
    fitted["figures"]["memory.l2_starts_warm"] = True
    chip.write_text(json.dumps(fitted))
    pipes = aicsim.run(ONE_INSTRUCTION, "--chip", chip).kernel["timing"]["cores"][0]["pipes"]
    assert pipes["V"]["busy"] == pytest.approx(40 + 5 * 100, rel=0.01)
    assert pipes["MTE2"]["busy"] == pytest.approx(300 + 25600 / 32, rel=0.01)


@pytest.mark.parametrize(
    "text, cause",
    [
        ("a,b\n1,2\n", "the header needs"),
        (HEADER, "there is no row"),
        (HEADER + "a2a3,vexp,fp32,,,repeat=1,fast\n", "rows.csv:2: cycles must be a positive number"),
        (HEADER + "a2a3,vexp,fp32,,,,3\n", "rows.csv:2: repeat must be"),
        (HEADER + "a2a3,vexp,fp32,,,repeat=1;mode=alone,3\n", "mode must be"),
        (HEADER + "a2a3,vexp,fp23,,,repeat=1,3\n", "rows.csv:2: dtype must be one of"),
        ("probe,microseconds\nprobe_flag,-3\n", "rows.csv:2: microseconds must be"),
        ("Op Name,Task Duration(us)\nMatMul,3\n", "no row for a2a3"),
        (HEADER + "a9,vexp,fp32,,,repeat=1,3\n", "arch must be"),
        (HEADER + "a2a3,vexp,fp32,,,repeat=1,3\na5,vexp,fp32,,,repeat=1,3\n", "choose with --arch"),
        ("arch,kernel,parameters,blocks,microseconds,language\na2a3,k,add=8x8,1,5,pto\n", "no row for a2a3"),
    ],
)
def test_bad_measurements_are_refused(aicsim, text, cause):
    process, chip = calibrate(aicsim, text)
    assert process.returncode == 2 and cause in process.stderr and not chip.exists()


def test_the_kit_recovers_a_perturbed_chip(aicsim):
    built_in = json.loads((TOOL.parents[2] / "models/targets/a2a3.json").read_text())["figures"]
    names = re.findall(r'"probe_\w+": "(.*)"', TOOL.with_name("kit_fit.py").read_text())
    factors = itertools.cycle([2, 1.5, 3, 0.75])
    truth = {name: round(built_in[name]["value"] * factor) for name, factor in zip(names, factors)}
    aicsim.write("truth.json", json.dumps({"figures": truth}))
    aicsim("c++", "--cce-aicore-arch=dav-c220", TOOL.parent / "kernels/kit.cpp", "-o", "kit")
    env = aicsim.env | {"AICSIM_OPTIONS": "--chip truth.json"}
    kit = subprocess.run(["./kit"], cwd=aicsim.folder, env=env, capture_output=True, text=True)
    assert (kit.returncode, kit.stderr) == (0, "")

    process, chip = calibrate(aicsim, kit.stdout)
    assert process.returncode == 0, process.stderr
    fitted = {name: figure["value"] for name, figure in json.loads(chip.read_text())["figures"].items()}
    assert fitted == pytest.approx(truth, rel=0.03, abs=0.6)


def test_the_profilers_table_is_read_as_it_is_saved(aicsim):
    text = "\ufeffDevice_id,Op Name,OP Type,Task Duration(us),Block Dim\r\n"
    for name, time in [("probe_cross_core_mix_aic", time) for time in (9000, 2600, 2600)] + [
        ("MemSet", "N/A")
    ]:
        text += f'0,{name},"a,b",{time}\t,1\r\n'
    process, chip = calibrate(aicsim, text)
    assert process.returncode == 0, process.stderr
    figures = json.loads(chip.read_text())["figures"]
    assert list(figures) == ["sync.cross_core"]
    assert figures["sync.cross_core"]["value"] == pytest.approx(2600 * 1850 / 8000, abs=34)
