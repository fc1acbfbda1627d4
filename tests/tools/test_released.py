"""Files that the first release wrote or read still open whole."""

import json
import shutil

import pytest


@pytest.fixture
def released(aicsim):
    shutil.copytree(aicsim.root / "tests/released", aicsim.folder, dirs_exist_ok=True)
    return aicsim


def holds(new, old):
    """Whether every field of `old` is in `new`."""
    if isinstance(old, dict):
        return all(key in new and holds(new[key], value) for key, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old


def test_a_baseline_accepts_what_it_lists(released):
    assert released("check", ".").status == 1
    run = released("check", ".", "--baseline", "report.json")
    assert run.status == 0, run.output


def test_a_report_survives_a_merge(released):
    assert released("merge", "report.json", "--json", "merged.json").status == 1
    old, new = (json.loads((released.folder / name).read_text()) for name in ("report.json", "merged.json"))
    assert holds(new, old)


def test_a_chip_file_sets_its_figures(released):
    timing = json.loads(
        released._execute(["run", "pair.cpp", "--chip", "chip.json", "--json", "-"], None).stdout
    )
    timing = timing["kernels"][0]["timing"]
    assert timing["microseconds"] == pytest.approx(timing["cycles"] / 900, rel=0.01)


def test_a_dump_keeps_its_fields(released):
    released("run", "pair.cpp", "--dump", "new.jsonl")
    old, new = ((released.folder / name).read_text().splitlines() for name in ("dump.jsonl", "new.jsonl"))
    assert holds([*map(json.loads, new)], [*map(json.loads, old)])
