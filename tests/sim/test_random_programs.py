"""The checkers against the brute-force oracle, on seeded random programs."""

import json
from collections import Counter

import numpy as np
import pytest
from damage import replay
from oracle.judge import Judge
from oracle.random_programs import RandomKernel

RACES = {"race", "cross-core-race"}
FLAG_RULES = {"deadlock", "event-reuse", "event-leak"}
LAUNCHES = [("a2a3", False, 60), ("a5", False, 20), ("a2a3", True, 25), ("a5", True, 25)]


def launch(aicsim, kernel, arch, n, *options, ways=1, env=None, witnesses="off"):
    options = ("--witnesses", witnesses, *options)
    shape = ["--core", "mixed", "--blocks", 2] if len(kernel.cores) > 1 else ["--core", "vector"]
    # A given buffer leaves nothing to blame on invented inputs.
    args = {"gm": np.arange(1 << 16, dtype=np.float32), "n": n, "ways": ways}
    return aicsim.run(kernel.source, "--arch", arch, *shape, *options, args=args, save=["gm"], env=env)


@pytest.mark.parametrize("arch, mixed, count", LAUNCHES)
def test_findings_are_the_oracles(aicsim, arch, mixed, count):
    kernel = RandomKernel(1, count, arch, mixed)
    seen = Counter()
    for n, program in enumerate(kernel.programs):
        expected = Judge(program, kernel.cores, arch)
        run = launch(aicsim, kernel, arch, n)
        races = {
            (finding["rule"], frozenset(place["line"] for place in finding["locations"])): finding["severity"]
            for finding in run.findings
            if finding["rule"] in RACES
        }
        assert "reason" not in run.kernel, run.output
        assert races == expected.races, f"program {n}"
        assert set(run.rules()) & FLAG_RULES == expected.faults & FLAG_RULES, f"program {n}"
        seen.update(expected.errors or ["clean"])
    assert seen["race"] >= 3 and seen["deadlock"] >= 1 and seen["cross-core-race" if mixed else "clean"] >= 3


@pytest.mark.parametrize("arch, mixed", [launch[:2] for launch in LAUNCHES])
def test_a_repeated_call_does_what_a_new_one_would(aicsim, arch, mixed):
    def faults(run):
        # A site that races in any trip is not blamed for reading undefined bytes.
        findings = [f for f in run.findings if f["rule"] != "uninitialized-read"]
        return {(f["rule"], f["severity"], frozenset(at["line"] for at in f["locations"])) for f in findings}

    kernel = RandomKernel(3, 12, arch, mixed, trips=(40, 60))
    long_runs = 0
    for n in range(12):
        repeated, new = (launch(aicsim, kernel, arch, n, ways=ways) for ways in (1, 64))
        assert faults(repeated) == faults(new), f"program {n}"
        # A load that races and repeats at one site is tried as a poll, which waits for the write.
        may_poll = any(f["rule"] == "cross-core-race" and "MTE2" in f["pipes"] for f in new.findings)
        assert repeated.kernel["timing"]["cycles"] == pytest.approx(new.kernel["timing"]["cycles"], rel=0.05)
        for field in () if may_poll else ("cycles", "cores"):
            assert repeated.kernel["timing"][field] == new.kernel["timing"][field], f"program {n}"
        np.testing.assert_array_equal(repeated.saved.get("gm"), new.saved.get("gm"))
        long_runs += "deadlock" not in repeated.rules()
    assert long_runs >= 3


@pytest.mark.parametrize("arch, mixed, count", LAUNCHES)
def test_only_a_finding_lets_a_schedule_change_the_values(aicsim, arch, mixed, count):
    """A schedule knows the clocks, but not the history in which the race checker looks for overlaps."""
    kernel = RandomKernel(1, count, arch, mixed)
    seen = Counter()
    for n in range(count):
        usual = launch(aicsim, kernel, arch, n, witnesses="on")
        # Junk in place of unwritten zeros changes values too.
        is_sound = not any(f["rule"] in {*RACES, "uninitialized-read"} for f in usual.findings)
        for schedule in ("worst", 1, 2) if is_sound else ():
            other = launch(aicsim, kernel, arch, n, "--schedule", schedule)
            assert other.saved["gm"].tobytes() == usual.saved["gm"].tobytes(), f"program {n}, {schedule}"
        seen["sound"] += is_sound
        for finding in usual.findings[:2]:
            witness = finding.get("witness", {})
            if "index" in witness:
                assert replay(aicsim, witness) == pytest.approx(
                    float(witness["got"]), nan_ok=True
                ), f"program {n}"
                seen["witnessed"] += 1
    assert (mixed or seen["sound"] >= 2) and seen["witnessed"] >= 3, seen


def scaled_chip(aicsim, arch, name, factors):
    target = json.loads((aicsim.root / f"models/targets/{arch}.json").read_text())
    figures = {
        key: figure["value"] * factor
        for key, figure in target["figures"].items()
        for prefix, factor in factors.items()
        if key.startswith(prefix) and key.endswith(("drain", "issue", "cross_core", "flag"))
    }
    return aicsim.write(f"{name}.json", json.dumps({"base": target["default_part"], "figures": figures}))


@pytest.mark.parametrize("arch, mixed, count", LAUNCHES)
def test_costs_change_no_finding(aicsim, arch, mixed, count):
    kernel = RandomKernel(1, count, arch, mixed)
    tables = [{"vector": 200, "cube": 200}, {"transfer": 50}, {"scalar": 1000, "sync": 50}]
    chips = [scaled_chip(aicsim, arch, f"chip{i}", factors) for i, factors in enumerate(tables)]
    cycles = set()
    for n in range(10):
        runs = [launch(aicsim, kernel, arch, n, "--chip", chip) for chip in chips]
        assert all("timing" in run.kernel for run in runs), runs[-1].output
        assert runs[0].findings == runs[1].findings == runs[2].findings
        cycles.add(len({run.kernel["timing"]["cycles"] for run in runs}))
    assert len(chips) in cycles


@pytest.mark.parametrize("arch, mixed", [("a2a3", False), ("a5", True)])
def test_compilers_give_the_same_report(aicsim, arch, mixed):
    kernel = RandomKernel(2, 8, arch, mixed)
    for n in range(8):
        gcc, clang = (
            launch(aicsim, kernel, arch, n, env={"CXX": cxx}, witnesses="on") for cxx in ("g++", "clang++")
        )
        assert gcc.kernel["instructions"] > 0
        assert (gcc.report, gcc.output) == (clang.report, clang.output)
