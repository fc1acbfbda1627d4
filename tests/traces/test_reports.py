"""The text, JSON and JUnit reports, baselines, silencing and merging."""

import json
import os
import pty
import subprocess

import pytest
from junitparser import Error, Failure, JUnitXml, Skipped
from reports import AWKWARD, EDITS, assorted, kernel, location, race, render, write

DIAGNOSTIC = """\
error[race]: `TADD` may read `a` before `TLOAD` has written it
  --> add.cpp:24:5
   |
21 |     TLOAD(a, src);
   |     ------------- MTE2 writes UB [0x0, 0x4000)
...
24 |     TADD(c, a, b);
   |     ^^^^^^^^^^^^^ V reads UB [0x0, 0x4000)
   = note: nothing orders MTE2 before V; seen 64 times
   = help: set and wait for a flag
   = kernel: add.cpp (add) on a2a3
   = arguments: n=1 x=x.npy
"""


def saved(aicsim, name):
    return (aicsim.folder / name).read_bytes()


def test_a_diagnostic_shows_both_lines(aicsim):
    run = render(aicsim, kernel(findings=[race()]))
    assert run.status == 1
    assert run.output.startswith(DIAGNOSTIC)
    assert run.output.endswith("1 kernel: 0 clean, 1 faulty, 0 incomplete; 1 error\n")


@pytest.mark.parametrize("before", ["\t", "/* é */ ", "/* 注释 */ ", "x = 1 + " * 50])
def test_the_underline_stays_under_the_call(aicsim, before):
    call = {"file": "k.cpp", "line": 1, "text": before + "TABS(a, b);" + " /* long */" * 30}
    call |= {"column": len(before.encode()) + 1, "length": 10}
    lines = render(aicsim, kernel(findings=[race(locations=[call])])).output.splitlines()
    assert lines[3].replace("注释", "four").index("TABS") == lines[4].index("^" * 10)
    assert len(lines[3]) < 120


def test_a_verified_fix_is_shown(aicsim):
    output = render(aicsim, kernel(findings=[race(edits=EDITS)])).output
    assert "= edit: before add.cpp:22, insert\n   +     set_flag(x);\n   +     wait_flag(x);\n" in output
    assert "= edit: at a b/#1.cpp:7:10, insert ` pipe_barrier(PIPE_V);`" in output


def test_other_files_and_callers_are_shown(aicsim):
    inner = location(3, "TABS(a, b);", file="util.h", callers=[{"file": "add.cpp", "line": 9}])
    output = render(aicsim, kernel(findings=[race(locations=[location(9, "f();"), inner])])).output
    assert "::: util.h:3:1" in output and "called from add.cpp:9" in output


def test_incomplete_kernels_are_grouped_by_reason(aicsim):
    kernels = [kernel(f"{i}.cpp", reason="time-out" if i else "crash") for i in range(3)]
    run = render(aicsim, *kernels)
    assert run.status == 2
    assert "  time-out (2 kernels)\n    1.cpp (add)\n    2.cpp (add)\n  crash (1 kernel)\n" in run.output
    assert render(aicsim, *kernels, options=["--allow-incomplete"]).status == 0


@pytest.mark.parametrize("no_color", ["", "1"])
def test_colour_is_for_terminals_that_want_it(aicsim, no_color):
    leader, follower = pty.openpty()
    command = [aicsim.program, "merge", write(aicsim, "in.json", kernel(findings=[race()]))]
    subprocess.run(command, cwd=aicsim.folder, env={"TERM": "xterm", "NO_COLOR": no_color}, stdout=follower)
    assert (b"\x1b[" in os.read(leader, 4096)) == (no_color == "")
    os.close(leader)
    os.close(follower)


def test_source_text_cannot_drive_the_terminal(aicsim):
    assert "\x1b" not in render(aicsim, *assorted()).output


def test_json_keeps_everything(aicsim):
    render(aicsim, *assorted(), options=["--json", "once.json"])
    aicsim("merge", "once.json", "--json", "twice.json")
    assert saved(aicsim, "once.json") == saved(aicsim, "twice.json")
    kernels = json.loads(saved(aicsim, "once.json"))["kernels"]
    assert [k["verdict"] for k in kernels] == ["faulty", "clean", "incomplete", "clean"]
    assert kernels[0]["findings"] == assorted()[0]["findings"]
    assert [k.get("reason") for k in kernels] == [None, None, AWKWARD, None]


@pytest.mark.parametrize(
    "text, cause",
    [
        ("", "not valid JSON"),
        ('{"schema": 1, "kernels": [', "line 1"),
        ("[]", "not an aicsim report"),
        ("[" * 10000, "nests too deeply"),
        ('{"schema": 2, "kernels": []}', "schema 2"),
        ('{"schema": 1, "kernels": []}', "no kernel"),
        ('{"schema": 1, "kernels": [{"file": "a"}]}', ".kernels[0].findings must be present"),
        (json.dumps({"schema": 1, "kernels": [kernel(findings=[race(severity="bad")])]}), "severity must be"),
        (json.dumps({"schema": 1, "kernels": [kernel(instructions=-1)]}), "instructions must be"),
    ],
    ids=range(9),
)
def test_a_bad_report_is_named(aicsim, text, cause):
    run = aicsim("merge", aicsim.write("bad.json", text))
    assert run.status == 2 and cause in run.output


@pytest.mark.parametrize("options", [["--json", "no/a.json"], ["--junit", "."], ["--baseline", "none.json"]])
def test_a_bad_path_is_named(aicsim, options):
    run = render(aicsim, kernel(), options=options)
    assert run.status == 2 and options[1] in run.output


def test_strict_counts_warnings(aicsim):
    warned = kernel(findings=[race(severity="warning")])
    assert render(aicsim, warned).status == 0
    assert render(aicsim, warned, options=["--strict"]).status == 1


@pytest.mark.parametrize("allowed", [False, True])
def test_junit(aicsim, allowed):
    render(aicsim, *assorted(), options=["--junit", "out.xml"] + ["--allow-incomplete"] * allowed)
    (suite,) = JUnitXml.fromfile(str(aicsim.folder / "out.xml"))
    assert (suite.tests, suite.failures, suite.errors, suite.skipped) == (4, 1, 1 - allowed, allowed)
    faulty, clean, incomplete, warned = suite
    results = [[type(result) for result in case.result] for case in suite]
    assert results == [[Failure], [], [Skipped if allowed else Error], []]
    assert faulty.classname == "a b/#1.cpp" and "TLOAD(a, src);" in faulty.result[0].text
    assert incomplete.result[0].message == AWKWARD.replace("\x1b", "\ufffd").replace("\uf7ff", "\ufffd")
    assert "warning[race]" in warned.system_out and clean.system_out is None


@pytest.mark.parametrize(
    "now, status",
    [
        (kernel(findings=[race(shift=40, comment="  // moved")]), 0),
        (kernel("./add.cpp", [race()]), 0),
        (kernel(findings=[race(), race(shift=40)]), 1),
        (kernel(findings=[race(rule="stale-cache")]), 1),
        (kernel(findings=[race(locations=[location(24, "TMUL(c, a, b);"), race()["locations"][1]])]), 1),
        (kernel("other.cpp", [race()]), 1),
        (kernel("warned.cpp", [race()]), 1),
        (kernel("hang.cpp", reason="time-out"), 0),
        (kernel(reason="time-out"), 2),
    ],
)
def test_a_baseline_accepts_only_what_it_lists(aicsim, now, status):
    known = [kernel(findings=[race()]), kernel("hang.cpp", reason="time-out")]
    known.append(kernel("warned.cpp", [race(severity="warning")]))
    assert render(aicsim, now, options=["--baseline", write(aicsim, "old.json", *known)]).status == status


def test_of_two_alike_the_one_that_was_there_is_accepted(aicsim):
    baseline = write(aicsim, "old.json", kernel(findings=[race(shift=40)]))
    output = render(
        aicsim, kernel(findings=[race(), race(shift=40)]), options=["--baseline", baseline]
    ).output
    assert "add.cpp:24" in output and "add.cpp:64" not in output and "1 in the baseline" in output


@pytest.mark.parametrize(
    "comment, status",
    [
        (" // aicsim: ignore race", 0),
        (" /* aicsim:ignore event-leak, race: the rows differ */", 0),
        (" // aicsim: ignore cross-core-race", 1),
        (" // aicsim: ignore races", 1),
        (" // aicsim: ignore", 1),
        (' puts("aicsim: ignore race");', 1),
    ],
)
def test_a_comment_silences_one_rule(aicsim, comment, status):
    run = render(aicsim, kernel(findings=[race(comment=comment)]))
    assert run.status == status and ("1 silenced" in run.output) == (status == 0)


def test_a_silenced_deadlock_is_not_clean(aicsim):
    hang = race(rule="deadlock", comment=" // aicsim: ignore deadlock")
    assert render(aicsim, kernel(findings=[hang])).status == 2


def test_merged_shards_equal_the_whole(aicsim):
    def outputs(*reports):
        run = aicsim("merge", *reports, "--json", "o.json", "--sarif", "o.sarif", "--junit", "o.xml")
        return run.status, run.output, [saved(aicsim, f"o.{kind}") for kind in ("json", "sarif", "xml")]

    shards = [
        write(aicsim, f"{i}.json", *assorted()[i::3], shard={"index": i + 1, "count": 3}) for i in range(3)
    ]
    assert outputs(*reversed(shards)) == outputs(write(aicsim, "whole.json", *assorted()))
    lost = aicsim("merge", shards[1])
    assert lost.status == 2 and "shard 1/3" in lost.output
    assert "given twice" in aicsim("merge", shards[0], shards[0]).output
