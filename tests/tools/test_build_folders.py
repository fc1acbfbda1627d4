"""PyPTO's build folders: their configuration, their target, and the lines that their kernels came from."""

import shutil

import pytest
from programs import SOURCES

EXAMPLE = SOURCES.parents[2] / "examples/decode_layer"


@pytest.fixture
def model(aicsim):
    return shutil.copytree(EXAMPLE, aicsim.folder / "my model")


@pytest.mark.parametrize(
    "change, cause",
    [
        ("1 / 0", "ZeroDivisionError"),
        ("KERNELS = [", "SyntaxError"),
        ("del KERNELS", "has no `KERNELS`"),
        ("KERNELS = 3", "wrong type"),
        ("KERNELS[1]['func_id'] = 0", "another kernel has the id 0"),
        ("KERNELS[1]['core_type'] = 'gpu'", "aiv or aic"),
        ("KERNELS[1]['source'] = 'lost.cpp'", "lost.cpp"),
        ("ORCHESTRATION['source'] = 'lost.cpp'", "lost.cpp"),
        ("ORCHESTRATION['function_name'] = 'begin'", "begin"),
        ("RUNTIME_CONFIG['runtime'] = 'other'", "host_build_graph"),
    ],
)
def test_a_bad_configuration_gives_its_cause(aicsim, model, change, cause):
    config = model / "kernel_config.py"
    config.write_text(config.read_text() + change + "\n")
    run = aicsim("program", model)
    assert run.status == 2 and cause in run.output and "Traceback" not in run.output, run.output


def test_a_configuration_as_pypto_and_an_editor_write_it(aicsim, model):
    config = model / "kernel_config.py"
    source = 'str(Path(__file__).parent / "orchestration/decode.cpp")'
    text = config.read_text().replace('"decode.cpp"', source)
    (model / "orchestration").mkdir()
    (model / "decode.cpp").rename(model / "orchestration/decode.cpp")
    text += "ORCHESTRATION['signature'] = [D.IN] * 4 + [D.OUT]\nprint('é')\n"
    text = "from pathlib import Path\nfrom simpler.task_interface import ArgDirection as D\n" + text
    config.write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    aicsim.write("my model/ptoas/add.pto", 'module attributes {pto.target_arch = "a5"} {\n}\n')
    run = aicsim.run(model, command="program")
    assert (run.status, run.kernel["arch"]) == (0, "a5"), run.output


def test_the_target_comes_from_the_pto_files(aicsim):
    run = aicsim.run(SOURCES / "a5_build", command="check")
    assert (run.status, run.kernel["arch"]) == (0, "a5"), run.output


def test_a_finding_cites_the_operation_and_the_python_line(aicsim):
    run = aicsim.run(SOURCES / "build_dir", command="check")
    assert len(run.report["kernels"]) == 1 and run.rules() == ["ub-misaligned"]
    assert all(text in run.output for text in ("scale.pto:4", "model.py:12")), run.output


def test_the_output_of_ptoas_can_be_launched(aicsim):
    assert aicsim.run(SOURCES / "build_dir/ptoas/scale.cpp").rules() == ["ub-misaligned"]


def test_a_baseline_outlives_regeneration(aicsim):
    for folder in "_jit_m_0101", "_jit_m_0102":
        shutil.copytree(SOURCES / "build_dir/kernels", aicsim.folder / folder / "kernels")
    assert aicsim("check", "_jit_m_0101", "--json", "base.json").status == 1
    kernel = aicsim.folder / "_jit_m_0102/kernels/aiv/scale.cpp"
    kernel.write_text(kernel.read_text().replace("v2", "v3"))
    assert aicsim("check", "_jit_m_0102", "--baseline", "base.json").status == 0
    kernel.write_text(kernel.read_text().replace("gate_tile", "up_tile"))
    assert aicsim("check", "_jit_m_0102", "--baseline", "base.json").status == 1
