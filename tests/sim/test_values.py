"""Witnesses, --schedule, --trap, --show, TPRINT's labels and the debugger."""

import shutil
import subprocess

import numpy as np
import pytest
from conftest import IS_SANITIZED, ROOT
from damage import replay

ORDERS = ROOT / "tests/kernels/values/orders.cpp"
NORM = ROOT / "examples/debug/rms_norm.cpp"
MEAN = ROOT / "examples/race/mean_row.cpp"


def padded_rows():
    x = np.linspace(1, 2, 16 * 256, dtype=np.float32).reshape(16, 256)
    x[13:] = 0
    return x


@pytest.mark.parametrize("command", ["run", "check"])
def test_the_dangerous_race_comes_first(aicsim, command):
    run = aicsim.run(ORDERS, "--entry", "two_races", "--blocks", 1, args={"delay": 200}, command=command)
    harmful, harmless = run.findings
    assert (harmful["severity"], harmless["severity"]) == ("error", "error")
    assert (harmful["locations"][0]["line"], harmful["witness"]["buffer"]) == (32, "out")
    assert harmful["margin_cycles"] <= 0 and harmful["witness"]["elements"] == 64
    assert replay(aicsim, harmful["witness"]) == pytest.approx(harmful["witness"]["got"])
    assert harmless["witness"] == {"reordered": True, "changes_output": False}
    assert harmless["margin_cycles"] > 1000 and "cycles apart" in run.output


def test_two_cores_that_store_equal_bytes_change_nothing(aicsim):
    (race,) = aicsim.run(ORDERS, "--entry", "same_bytes", "--blocks", 2).findings
    assert (race["rule"], race["witness"]) == (
        "cross-core-race",
        {"reordered": True, "changes_output": False},
    )


def test_witnesses_can_be_left_out(aicsim):
    for option in ("--witnesses", "--values"):
        assert "witness" not in aicsim.run(MEAN, option, "off", args={"rows": 1}).findings[0]


@pytest.mark.parametrize("rows, is_right", [(1, False), (2, True)])
def test_the_worst_schedule_spoils_only_the_racy_launch(aicsim, rows, is_right):
    x = np.arange(rows * 256, dtype=np.float32).reshape(rows, 256)
    args = {"0": np.zeros(256, np.float32), "1": x, "rows": rows}
    usual, worst = (aicsim.run(MEAN, *more, args=args, save=["0"]) for more in ([], ["--schedule", "worst"]))
    assert np.array_equal(usual.saved["0"], x.mean(0))
    assert np.array_equal(worst.saved["0"], x.mean(0)) == is_right
    assert worst.kernel["timing"] == usual.kernel["timing"] and worst.rules() == usual.rules()


def test_a_missing_edge_of_a_program_has_a_witness(aicsim):
    folder = ROOT / "examples/decode_layer"
    race = aicsim.run(folder, "--without-edge", "1=3", command="program").findings[0]
    assert race["rule"] == "task-race" and race["witness"]["changes_output"] and "margin_cycles" in race
    assert "--without-edge 1=3 --schedule lines:" in race["witness"]["command"]


def test_the_trap_names_the_line_the_element_and_the_store(aicsim):
    run = aicsim.run(NORM, "--trap", "nan", args={"x": padded_rows(), "rows": 16})
    (finding,) = run.findings
    assert run.status == 1 and "`TROWEXPANDDIV` makes a NaN in `values` at [5, 0]" in finding["message"]
    assert [place["line"] for place in finding["locations"]] == [32, 34] and finding["notes"] == [
        "on AIV0, trip 1"
    ]
    assert finding["locations"][1]["label"].endswith(f"`out[{13 * 256}]`")
    assert aicsim.run(NORM, "--trap", "nan", args={"x": padded_rows(), "rows": 8}).findings == []


@pytest.mark.parametrize("name, args", [("flash_attention", {"keys": 256}), ("gemm", {})])
def test_the_trap_is_quiet_on_sound_kernels(aicsim, name, args):
    assert aicsim.run(ROOT / f"examples/{name}/{name}.cpp", "--trap", "nan", args=args).rules() == []


def test_a_nan_that_was_given_is_not_made(aicsim):
    x = np.full((8, 256), np.nan, np.float32)
    assert aicsim.run(NORM, "--trap", "nan", args={"x": x, "rows": 8}).findings == []


def test_show_prints_and_saves_and_changes_nothing(aicsim):
    args = {"x": padded_rows(), "rows": 16}
    shown = aicsim.run(NORM, "--show", "rms_norm.cpp:26", "--show-trip", 1, "--show-save", "tiles", args=args)
    assert (
        "rms_norm.cpp:26: `TROWSUM` on AIV0, trip 1\n  `norms`: 8 x 1 float at UB 0x6000, from 0 to"
        in shown.output
    )
    sums = np.load(aicsim.folder / "tiles/norms.26.AIV0.1.npy")
    np.testing.assert_allclose(sums[:, 0], (padded_rows()[8:] ** 2).sum(1), rtol=1e-5)
    assert repr(sums[0, 0]) in shown.output and "trip 0" not in shown.output
    assert shown.report == aicsim.run(NORM, args=args).report


def test_show_reaches_the_cubes_memories(aicsim):
    gemm = ROOT / "examples/gemm/gemm.cpp"
    line = next(n for n, text in enumerate(gemm.read_text().splitlines(), 1) if "TMATMUL(" in text)
    output = aicsim("run", gemm, "--show", line, "--show-core", "AIC0").output
    assert all(f" at {memory} 0x" in output for memory in ("L0A", "L0B", "L0C"))


@pytest.mark.parametrize(
    "options, cause",
    [
        (["--show", "3"], "no instruction is at `3`"),
        (["--show", "other.cpp:26"], "no instruction is at"),
        (["--schedule", "best"], "`best` is no schedule"),
        (["--trap", "inf"], "only nan"),
        (["--schedule", "1", "--values", "off"], "need --values on"),
    ],
)
def test_what_cannot_be_shown_is_named(aicsim, options, cause):
    run = aicsim("run", NORM, *options)
    assert run.status == 2 and cause in run.output


def test_a_print_has_labels_and_digits_and_owns_up_to_its_drain(aicsim):
    run = aicsim.run(ORDERS, "--entry", "prints", "--blocks", 2, args={"x.fill": 1})
    assert "orders.cpp:42: `small` on AIV1, trip 0\nTPRINT: 1 x 64 float in UB\n1.0000e-07 " in run.output
    assert run.output.count("TPRINT: ") == 2
    checked = aicsim.run(ORDERS, "--entry", "prints", command="check")
    for (finding,) in (run.findings, checked.findings):
        assert (finding["rule"], finding["severity"]) == ("race", "warning") and "drain" in finding["notes"][
            -1
        ]


@pytest.mark.skipif(IS_SANITIZED or not shutil.which("gdb"), reason="no gdb that can run it")
@pytest.mark.parametrize("as_host_program", [False, True])
def test_gdb_stops_in_a_kernel_and_prints_its_variables(aicsim, as_host_program):
    program = [aicsim.program, "run", MEAN, "--arg", "rows=5", "--for-debugger"]
    if as_host_program:
        launch = "int main() { static float data[2048]; mean_row<<<1>>>(data, data + 256, 5); }"
        aicsim("c++", "-g", aicsim.write("main.cpp", f'#include "{MEAN}"\n{launch}'), "-o", "app")
        program = ["./app"]
    steps = ["set breakpoint pending on", "break mean_row.cpp:28", "run", "print rows", "delete", "continue"]
    if as_host_program:
        steps[1:1] = ["break aicsim_launch", "run", "delete"]
        steps[5] = "continue"
    command = ["gdb", "-q", "-batch", *(word for step in steps for word in ("-ex", step)), "--args", *program]
    output = subprocess.run(
        command, cwd=aicsim.folder, env=aicsim.env, capture_output=True, text=True, timeout=200
    ).stdout
    assert "TMULS(mean, total" in output and "$1 = 5" in output and "exited normally" in output, output
