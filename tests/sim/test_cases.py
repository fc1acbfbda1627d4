"""Kernels modelled on public bug reports, each faulty and clean with -DFIXED. They are model-labelled."""

import json
from pathlib import Path

import pytest
from damage import replay

FOLDER = Path(__file__).parent.parent / "kernels/cases"
CASES = json.loads((FOLDER / "cases.json").read_text())
each_case = pytest.mark.parametrize("case", CASES, ids=[case["file"] for case in CASES])


def launch(aicsim, case, *options):
    options = ["--arch", case["arch"], "--blocks", case["blocks"], *options]
    return aicsim.run(FOLDER / case["file"], *options, args=case["args"])


@each_case
def test_the_fault_is_found_at_a_marked_line(aicsim, case):
    lines = (FOLDER / case["file"]).read_text().splitlines()
    marked = {number for number, line in enumerate(lines, 1) if "// <- here" in line}
    run = launch(aicsim, case)
    found = [f for f in run.findings if (f["rule"], f["severity"]) == (case["rule"], "error")]
    assert run.status == 1 and found, run.output
    assert all(finding["locations"][0]["line"] in marked for finding in found), run.output


@each_case
def test_the_fixed_twin_is_clean(aicsim, case):
    run = launch(aicsim, case, "-DFIXED", "--strict")
    assert (run.status, run.kernel["verdict"]) == (0, "clean"), run.output


@pytest.mark.parametrize(
    "case", [case for case in CASES if "race" in case["rule"]], ids=lambda case: case["file"]
)
def test_a_race_does_damage_that_its_command_shows(aicsim, case):
    witnesses = [f["witness"] for f in launch(aicsim, case).findings if f["rule"] == case["rule"]]
    assert witnesses[0]["changes_output"] and witnesses[0]["got"] != witnesses[0]["intended"]
    assert replay(aicsim, witnesses[0]) == pytest.approx(float(witnesses[0]["got"]), rel=1e-3, nan_ok=True)


@each_case
@pytest.mark.parametrize("schedule", ["worst", "7"])
def test_no_schedule_changes_the_fixed_twin(aicsim, case, schedule):
    def dump(*options):
        """Every tile that reaches GM, as --show saves it."""
        lines = (FOLDER / case["file"]).read_text().splitlines()
        reached = launch(aicsim, case, "-DFIXED").kernel["coverage"]["reached_lines"][
            str(FOLDER / case["file"])
        ]
        shown = [word for line in reached if "TSTORE" in lines[line - 1] for word in ("--show", line)]
        run = launch(aicsim, case, "-DFIXED", "--show-save", len(options), *shown, *options)
        assert run.status == 0, run.output
        return {path.name: path.read_bytes() for path in (aicsim.folder / str(len(options))).glob("*.npy")}

    assert dump("--schedule", schedule) == dump()
