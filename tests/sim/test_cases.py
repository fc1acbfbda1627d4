"""Kernels modelled on public bug reports, each faulty and clean with -DFIXED. They are model-labelled."""

import json
from pathlib import Path

import pytest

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
