"""The stand-in for torch_npu, on a real PyTorch."""

import shutil
import subprocess
from xml.etree import ElementTree

import pytest
from conftest import IS_SANITIZED, PROGRAM, ROOT, Aicsim

PYTHON = ROOT / "build/readers/torch/bin/python"

pytestmark = pytest.mark.skipif(IS_SANITIZED or not PYTHON.exists(), reason="no PyTorch that can load us")


@pytest.fixture(scope="module", name="suite")
def fixture_suite(tmp_path_factory):
    aicsim = Aicsim(tmp_path_factory.mktemp("torch"))
    shutil.copytree(ROOT / "tests/kernels/host", aicsim.folder, dirs_exist_ok=True)
    words = [PYTHON, "-m", "pytest", "--aicsim", "torch_suite.py", "--junitxml=outcomes.xml"]
    env = {**aicsim.env, "PYTHONPATH": str(PROGRAM.parent.parent / "python")}
    process = subprocess.run(words, cwd=aicsim.folder, env=env, capture_output=True, text=True)
    assert process.returncode == 1, process.stdout + process.stderr
    cases = ElementTree.parse(aicsim.folder / "outcomes.xml").iter("testcase")
    return aicsim, process.stdout, {case.get("name"): [(one.tag, one.text) for one in case] for case in cases}


def test_only_the_faulty_tests_fail(suite):
    outcomes = suite[2]
    expected = {
        "test_streams[False]": ("failure", "error[task-race]: `aten::sum` on the default stream may read"),
        "test_race": ("failure", "error[race]"),
        "test_overrun": ("failure", "writes `out` past its end: it holds 256 bytes"),
        "test_vendor_operator": ("skipped", "torch_npu.npu_swiglu is the vendor's own code"),
    }
    assert len(outcomes) == 12 and {name for name, parts in outcomes.items() if parts} == set(
        expected
    ), suite[1]
    for name, (tag, words) in expected.items():
        assert outcomes[name][0][0] == tag and words in outcomes[name][0][1]


@pytest.mark.parametrize("warning", ["warning[uninitialized-read]", "warning[host-pointer]"])
def test_warnings_are_in_the_summary(suite, warning):
    assert warning in suite[1].partition("= aicsim =")[2]


def test_a_script_runs_under_exec(suite):
    script = "import torch_npu, torch; print(torch.ones(2).npu() * 3); torch_npu.npu_quantize()"
    run = suite[0]("exec", PYTHON, "-c", script)
    assert run.stdout == "tensor([3., 3.], device='npu:0')\n"
    assert run.status == 1 and "torch_npu.npu_quantize is the vendor's own code" in run.output
