"""Kernels on which a careless `check` says "clean", raises a false alarm or proposes a harmful fix."""

import json
import shlex
import shutil
from pathlib import Path

import pytest
from oracle.hidden_faults import try_kernels

FOLDER = Path(__file__).parent.parent / "kernels/check"
HIDDEN = [
    ("address_as_integer.cpp", "race"),
    ("blocks_no_syncall.cpp", "cross-core-race"),
    ("blocks_same_out.cpp", "cross-core-race"),
    ("cube_half", "misaligned"),
    ("flag_bit.cpp", "race"),
    ("float_gate.cpp", "race"),
    ("float_scale.cpp", "race"),
    ("ignore_hides_other.cpp", "race"),
    ("null_bias.cpp", "race"),
    ("skipped_a5", "race"),
    ("skipped_header", "race"),
    ("tiling_key.cpp", "race"),
    ("tiling_struct.cpp", "race"),
]


def copy(aicsim, name):
    (shutil.copytree if (FOLDER / name).is_dir() else shutil.copy)(FOLDER / name, aicsim.folder / name)
    return Path(name)


def check(aicsim, path, *options):
    return aicsim.run(path, *options, command="check")


def errors(run):
    return [f for kernel in run.report["kernels"] for f in kernel["findings"] if f["severity"] == "error"]


@pytest.mark.parametrize("name, rule", HIDDEN)
def test_a_hidden_fault_is_found_and_its_twin_is_clean(aicsim, name, rule):
    run = check(aicsim, copy(aicsim, name))
    assert run.status == 1 and rule in {finding["rule"] for finding in errors(run)}, run.output
    assert aicsim(*shlex.split(errors(run)[0]["command"])[1:]).status == 1
    twin = check(aicsim, Path(name), "-DFIXED")
    assert twin.status == 0, twin.output


def test_faults_behind_random_conditions_are_found(aicsim, monkeypatch):
    monkeypatch.setenv("AICSIM_CACHE", aicsim.env["AICSIM_CACHE"])
    kernels, missed, alarms = try_kernels(aicsim.program, aicsim.folder, 7, 40)
    assert (len(kernels), alarms) == (40, []) and len(missed) <= 1, missed


def test_a_launch_on_given_inputs_runs_to_its_end(aicsim):
    kernel = copy(aicsim, "cut_short_given.cpp")
    assert check(aicsim, kernel, "--arg", "rows=16384").status == 1
    assert check(aicsim, kernel, "--arg", "rows=16384", "-DFIXED").status == 0


def test_run_looks_for_inputs_that_enter_the_loop(aicsim):
    assert aicsim.run(copy(aicsim, "default_run_skips_loop.cpp")).rules() == ["race"]


@pytest.mark.parametrize(
    "name, command, argument",
    [
        ("empty_sequence_error.cpp", "check", "cu_seqlens"),
        ("false_error_stages.cpp", "check", "stages"),
        ("false_error_stages.cpp", "run", "stages"),
    ],
)
def test_a_doubtful_input_gives_a_warning_that_names_it(aicsim, name, command, argument):
    run = aicsim.run(copy(aicsim, name), command=command)
    assert run.status == 0, run.output
    assert any(arg.startswith(argument) for f in run.findings for arg in f.get("doubtful_args", []))


def test_a_declared_range_settles_the_doubt(aicsim):
    kernel = copy(aicsim, "false_error_stages.cpp")
    for most, status in [(4, 0), (16, 1)]:
        section = {"files": "*.cpp", "args": {"stages": {"min": 1, "max": most}}}
        aicsim.write("aicsim.json", json.dumps({"version": 1, "kernels": [section]}))
        assert check(aicsim, kernel, "--strict").status == status


def test_a_fix_keeps_every_path_balanced(aicsim):
    kernel = copy(aicsim, "fix_deadlock_float.cpp")
    check(aicsim, kernel, "--fix")
    assert aicsim.run(kernel, "--arg", "scale=1").status == 0


def test_one_missing_pair_is_one_diagnostic_and_one_fix(aicsim):
    kernel = copy(aicsim, "one_missing_pair.cpp")
    before = (aicsim.folder / kernel).read_text().count("set_flag")
    run = check(aicsim, kernel)
    assert len(errors(run)) > 1 and run.output.count("error[") == 1, run.output
    check(aicsim, kernel, "--fix")
    assert (aicsim.folder / kernel).read_text().count("set_flag") == before + 1
    assert check(aicsim, kernel).status == 0


def test_fixes_are_tried_without_compiling_each(aicsim):
    compiler = aicsim.write("cxx", f'#!/bin/sh\necho >> "{aicsim.folder}/calls"\nexec c++ "$@"\n')
    compiler.chmod(0o755)
    env = {"CXX": str(compiler), "AICSIM_CACHE": str(aicsim.folder / "cache")}
    aicsim("run", copy(aicsim, "flag_bit.cpp"), env=env)
    (aicsim.folder / "calls").unlink()
    run = aicsim("check", copy(aicsim, "many_races.cpp"), "--budget", "1", env=env)
    assert run.status == 1 and "verified" in run.output
    # The kernel and its patched twin, a precompiled header, and questions about the compiler.
    assert len((aicsim.folder / "calls").read_text()) <= 7


def test_advice_holds_for_every_declared_block_count(aicsim):
    run = check(aicsim, copy(aicsim, "advise_blocks"), "--advise")
    assert run.status == 0 and "EVENT_ID2" not in run.output, run.output


@pytest.mark.parametrize("name, status", [("baseline_deadlock.cpp", 2), ("baseline_helper.cpp", 1)])
def test_a_baseline_hides_no_new_fault(aicsim, name, status):
    aicsim("check", copy(aicsim, name), "--json", "old.json")
    assert aicsim("check", name, "-DNEW", "--baseline", "old.json").status == status


def test_each_leaked_flag_is_a_finding(aicsim):
    run = aicsim.run(copy(aicsim, "second_leak_hidden.cpp"), "--core", "mixed")
    assert len({finding["flag"] for finding in errors(run) if finding["rule"] == "event-leak"}) == 2


def test_a_header_that_appears_outdates_the_cache(aicsim):
    kernel = copy(aicsim, "stale_has_include.cpp")
    assert check(aicsim, kernel).status == 0
    aicsim.write("o.h", "")
    assert check(aicsim, kernel).status == 1


def test_a_cross_core_race_is_worded_for_the_order_that_was_meant(aicsim):
    run = aicsim.run(copy(aicsim, "war_reported_as_raw.cpp"))
    assert "`TSTORE` on AIC0 may overwrite `ws` before `TLOAD` on AIV0 has read it" in run.output


def test_too_little_coverage_is_incomplete(aicsim):
    kernel = copy(aicsim, "float_gate.cpp")
    assert check(aicsim, kernel, "-DFIXED", "--min-coverage", "90").status == 0
    assert check(aicsim, kernel, "-DFIXED", "--min-coverage", "90", "--arg", "scale=0").status == 2


def test_json_on_standard_output_says_what_was_explored(aicsim):
    process = aicsim._execute(["check", copy(aicsim, "flag_bit.cpp"), "--json", "-"], None)
    explored = json.loads(process.stdout)["kernels"][0]["explored"]
    assert explored["branches_taken"] == explored["branches"] > 0
    assert "checking flag_bit.cpp" in process.stderr and "error[race]" in process.stderr


def test_a_section_that_matches_nothing_is_named(aicsim):
    aicsim.write("aicsim.json", '{"version": 1, "kernels": [{"files": "gone/*.cpp", "blocks": 2}]}')
    copy(aicsim, "flag_bit.cpp")
    assert "gone/*.cpp" in aicsim("check", ".").output


def test_an_empty_loop_is_told_from_a_long_launch(aicsim):
    source = 'extern "C" __global__ void k(__gm__ float*) {\n    while (true) {}\n}\n'
    run = aicsim.run(source, command="check")
    assert run.status == 2 and "spins" in run.kernel["reason"], run.output


SHARED_OUT = """#include <pto/pto-inst.hpp>
using namespace pto;
extern "C" __global__ AICORE void k(__gm__ float* out, uint32_t n) {
    Tile<TileType::Vec, float, 1, 64> row;
    TASSIGN(row, 0);
    for (uint32_t i = BLOCK; i < n / 128; i += get_block_num()) {
        GlobalTensor<float, Shape<1, 1, 1, 1, 64>, Stride<64, 64, 64, 64, 1>> to(out + i * 64);
        TEXPANDS(row, 1.0f);
        if (SETS) set_flag(PIPE_V, PIPE_MTE3, EVENT_ID0);
        wait_flag(PIPE_V, PIPE_MTE3, EVENT_ID0);
        TSTORE(to, row);
        pipe_barrier(PIPE_ALL);
    }
}
"""


@pytest.mark.parametrize(
    "block, sets, rules",
    [
        ("get_block_idx()", 1, []),
        ("get_block_idx()/2", 1, ["cross-core-race"]),
        ("get_block_idx()", 0, ["deadlock"]),
    ],
)
def test_a_kernel_that_idles_on_the_first_inputs(aicsim, block, sets, rules):
    assert check(aicsim, SHARED_OUT, f"-DBLOCK={block}", f"-DSETS={sets}").rules() == rules
