"""Agreement with the manual, the device compiler's options, and other revisions of pto-isa and simpler."""

import json
import subprocess
from pathlib import Path

import numpy as np
import pytest

FOLDER = Path(__file__).parent.parent / "kernels/targets"
INCLUDE = "#include <pto/pto-inst.hpp>\nusing namespace pto;\n"
MEET = "ffts_cross_core_sync(PIPE_MTE3, 1 | 3 << 8); wait_flag_dev(3);"


def build_and_run(aicsim, name, *flags):
    built = aicsim("c++", *flags, FOLDER / name, "-o", "program")
    assert built.status == 0, built.output
    env = {**aicsim.env, "AICSIM_OPTIONS": "--json report.json"}
    process = subprocess.run(["./program"], cwd=aicsim.folder, env=env, capture_output=True, text=True)
    kernel = json.loads((aicsim.folder / "report.json").read_text())["kernels"][0]
    return process, kernel, [finding["rule"] for finding in kernel["findings"]]


def test_the_top_of_a5s_ub_is_reserved(aicsim):
    assert aicsim.run(FOLDER / "a5_ub_top.cpp", "--arch", "a5").rules("warning") == ["out-of-bounds"]
    freed = ["-DAICSIM_NO_VF_STACK_UB", "-DAICSIM_NO_ASC_RESERVED_UB"]
    assert aicsim.run(FOLDER / "a5_ub_top.cpp", "--arch", "a5", *freed).findings == []


def test_launches_without_a_scheduler(aicsim):
    assert aicsim.run(FOLDER / "aiv_only_sync.cpp", "--blocks", 4).rules() == ["deadlock"]
    for options, rules in [
        (["--core", "cube"], ["deadlock"]),
        (["--core", "mixed"], []),
        (["--core", "cube", "--arch", "a5"], []),
    ]:
        assert aicsim.run(FOLDER / "cube_only_syncall.cpp", "--blocks", 4, *options).rules() == rules
    assert build_and_run(aicsim, "cube_only_syncall.cpp", "-DHOST", "--cce-aicore-arch=dav-c220-cube")[2] == [
        "deadlock"
    ]


@pytest.mark.parametrize("compiler", ["g++", "clang++"])
def test_each_entry_runs_on_the_cores_that_it_declares(aicsim, compiler):
    entries = {
        "__vector__": ("vector", ["deadlock"]),
        "__cube__": ("cube", ["deadlock"]),
        "__mix__(0, 1)": ("vector", []),
        "__schedmode__(1) __mix__(1, 2)": ("mixed", []),
    }
    meet = MEET.replace("PIPE_MTE3", "PIPE_MTE2")
    source = INCLUDE + "".join(
        f"__global__ {word} void k{n}(__gm__ float*) {{ {meet} }}\n" for n, word in enumerate(entries)
    )
    run = aicsim.run(source, command="check", env={"CXX": compiler})
    found = [(kernel["core"], [f["rule"] for f in kernel["findings"]]) for kernel in run.report["kernels"]]
    assert found == list(entries.values()), run.output
    assert (
        "one cube and two vector"
        in aicsim.run(source.replace("(1, 2)", "(1, 1)"), env={"CXX": compiler}).output
    )


@pytest.mark.parametrize(
    "qualifier, core", [("__vector__", "vector"), ("__cube__", "cube"), ("__mix__(1,2)", "mixed")]
)
def test_a_qualifier_behind_a_macro(aicsim, qualifier, core):
    source = (FOLDER / "qualifiers.cpp").read_text().replace("pipe_barrier(PIPE_ALL);", "x[0] = 1;")
    run = aicsim.run(source, f"-DQ={qualifier}", "--core", core)
    assert run.kernel["core"] == core and "obstacle" not in run.kernel, run.output


def test_options_that_change_the_scalar_cache(aicsim):
    assert build_and_run(aicsim, "dcache_flags.cpp", "--npu-arch=dav-3510")[2] == []
    process, _, rules = build_and_run(
        aicsim, "dcache_flags.cpp", "--npu-arch=dav-3510", "--cce-no-dcache-flush"
    )
    assert (process.returncode, rules) == (1, ["stale-cache"])
    source = aicsim.root / "tests/kernels/execution/wide_store.cpp"
    command = {
        "directory": ".",
        "file": "k.cpp",
        "command": "bisheng -mllvm -cce-aicore-dcci-insert-for-scalar=true k.cpp",
    }
    aicsim.write("compile_commands.json", json.dumps([command]))
    run = aicsim.run(aicsim.write("k.cpp", source.read_text()))
    assert (run.rules(), run.rules("warning")) == ([], ["stale-cache"])


def test_options_that_name_a_chip(aicsim):
    _, kernel, _ = build_and_run(
        aicsim, "dcache_flags.cpp", "--cce-soc-version=Ascend910B4", "--cce-soc-core-type=CubeCore"
    )
    assert (kernel["chip"], kernel["core"]) == ("910B4", "cube")
    assert build_and_run(aicsim, "dcache_flags.cpp", "--npu-soc=Ascend950PR_9589")[1]["arch"] == "a5"
    refused = aicsim("c++", "--npu-soc=Ascend310P3", FOLDER / "dcache_flags.cpp")
    assert refused.status == 2 and "no chip that aicsim models" in refused.output
    assert "--cce-novel is unknown" in aicsim("c++", "--cce-novel", "-c", FOLDER / "dcache_flags.cpp").output
    aicsim.write(
        "compile_commands.json",
        json.dumps([{"directory": ".", "file": "k.cpp", "command": "ccec --npu-arch=dav-2002"}]),
    )
    run = aicsim.run(aicsim.write("k.cpp", (FOLDER / "nan_vanishes.cpp").read_text()))
    assert run.status == 2 and "dav-2002 is no target" in run.output


def test_the_architecture_macro(aicsim):
    process, _, rules = build_and_run(aicsim, "npu_arch.cpp", "--npu-arch=dav-3510")
    assert process.stdout == "device 3510, host undefined\n" and "race" in rules


@pytest.mark.parametrize("arch", ["a2a3", "a5"])
def test_nan_and_infinity_survive_a_conversion_to_half(aicsim, arch):
    text = (FOLDER / "nan_vanishes.cpp").read_text()
    for source, test in [
        (text, np.isnan),
        (text.replace("0.0f", "1000.0f").replace("TDIV", "TMUL"), np.isposinf),
    ]:
        assert test(
            aicsim.run(source, "--arch", arch, args={"out": np.zeros(64, np.float16)}, save=["out"]).saved[
                "out"
            ]
        ).all()


@pytest.mark.parametrize("case", range(1, 7))
def test_newer_names(aicsim, case):
    run = aicsim.run(FOLDER / "newer_pto_isa.cpp", f"-DCASE={case}", "--strict")
    assert run.status == 0, run.output


def test_a_store_keeps_its_options_after_a_hint(aicsim):
    source = (
        (FOLDER / "newer_pto_isa.cpp")
        .read_text()
        .replace("NotAllocClean>", "NotAllocClean, AtomicType::AtomicAdd>")
    )
    run = aicsim.run(source, "-DCASE=6", args={"x": np.ones(64, np.float32)}, save=["x"])
    assert (run.saved["x"] == 2).all()


@pytest.mark.parametrize("compiler", ["g++", "clang++"])
def test_an_error_on_a_name_of_pto_isa_points_to_the_revision(aicsim, compiler):
    unknown = INCLUDE + "__global__ AICORE void k() { Tile<TileType::Vec, float, 1, 8> t; TADDX(t, t, t); }"
    for kernel in (FOLDER / "name_clash.cpp", unknown):
        reason = aicsim.run(kernel, env={"CXX": compiler}).kernel["obstacle"]["reason"]
        assert "3186c381" in reason and "--pto-isa" in reason and "-D" not in reason


@pytest.mark.parametrize("compiler", ["g++", "clang++"])
def test_simplers_records_take_the_kernels_layouts(aicsim, compiler):
    text = (FOLDER / "simpler_newer_abi.cpp").read_text()
    assert "dtype=1 contiguous=1 l2_offset=0\n" in aicsim.run(text, env={"CXX": compiler}).output
    for old, new, reason in [
        ("l2_cache_offset", "novelty", "`novelty` of simpler's `Global`"),
        ("((Global*)args[49])->l2_cache_offset", "((uint64_t*)args[49])[9]", "past the end of"),
        ("args[49]", "args[145]", "past the 50 slots"),
    ]:
        run = aicsim.run(text.replace(old, new), env={"CXX": compiler})
        assert run.status == 2 and reason in run.kernel["obstacle"]["reason"]


def test_the_older_name_of_a_tensor(aicsim):
    source = (FOLDER / "newer_pto_isa.cpp").read_text().replace("TaskTensor", "TensorData")
    for options in ([], ["-DTensorData=Tensor"]):
        assert aicsim.run(source, "-DCASE=1", "--strict", *options).status == 0


def test_views_do_not_make_a_kernel_for_auto_mode_a_manual_one(aicsim):
    source = (
        INCLUDE
        + """__global__ AICORE void k(__gm__ float* x) {
        Tile<TileType::Vec, float, 1, 8> t, u; TRESHAPE(u, t);
        GlobalTensor<float, Shape<1, 1, 1, 1, 8>, Stride<8, 8, 8, 8, 1>> g(x); TLOAD(t, g); TSTORE(g, u); }"""
    )
    assert "auto mode" in aicsim.run(source).kernel["obstacle"]["reason"]
