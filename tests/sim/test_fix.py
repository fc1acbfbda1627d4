"""Verified fixes, and --fix."""

import json
import os
from pathlib import Path

import pytest

CASES = Path(__file__).parent.parent / "kernels/cases"
REPAIRABLE = [
    c["file"] for c in json.loads((CASES / "cases.json").read_text()) if c["rule"] in ("race", "event-leak")
]

HEAD = """\
#include <pto/pto-inst.hpp>
using namespace pto;
using Row = Tile<TileType::Vec, float, 1, 64>;
using Gm = GlobalTensor<float, Shape<1, 1, 1, 1, 64>, Stride<64, 64, 64, 64, 1>>;
extern "C" __global__ AICORE void k(__gm__ float* in, int32_t n) {
\tRow a, b; TASSIGN(a, 0); TASSIGN(b, 256); Gm source(in);
"""


def fixed(aicsim, body, line_end="\n", command="check"):
    path = aicsim.write("k.cpp", "")
    path.write_bytes((HEAD + body + "}\n").replace("\n", line_end).encode())
    run = aicsim.run(path, "--fix", command=command)
    assert run.status == 0 and "fixed" in run.output, run.output
    return path.read_bytes().decode().removeprefix(HEAD.replace("\n", line_end)).removesuffix("}" + line_end)


# No flag cures a tile that lies in the library's scratch: ordered or not, it is overwritten.
REPAIRABLE.remove("tile_in_hidden_scratch.cpp")


def test_a_race_that_no_order_cures_is_left_alone(aicsim):
    text = (CASES / "tile_in_hidden_scratch.cpp").read_text()
    path = aicsim.write("k.cpp", text)
    run = aicsim.run(path, "--fix", command="check")
    assert run.status == 1 and path.read_text() == text and "move the tile" in run.findings[0]["fix"]


@pytest.mark.parametrize("name", REPAIRABLE)
def test_cases_are_repaired_without_a_full_barrier(aicsim, name):
    text = (CASES / name).read_text()
    path = aicsim.write(name, text)
    assert aicsim.run(path, "--fix", command="check").status == 0
    assert path.read_text() != text and path.read_text().count("PIPE_ALL") == text.count("PIPE_ALL")
    assert aicsim.run(path, command="check").status == 0


def test_indentation_and_line_ends_are_kept(aicsim):
    assert fixed(aicsim, "\tTLOAD(a, source);\n\tTABS(b, a);\n", "\r\n", "run").split("\r\n") == [
        "\tTLOAD(a, source);",
        "\tset_flag(PIPE_MTE2, PIPE_V, EVENT_ID1);",
        "\twait_flag(PIPE_MTE2, PIPE_V, EVENT_ID1);",
        "\tTABS(b, a);",
        "",
    ]


def test_the_set_comes_early_when_that_is_faster(aicsim):
    lines = fixed(aicsim, "\tTLOAD(a, source);\n\tTLOAD(b, source);\n\tTABS(a, a);\n").splitlines()
    assert [line.strip().split("(")[0] for line in lines] == [
        "TLOAD",
        "set_flag",
        "TLOAD",
        "wait_flag",
        "TABS",
    ]


def test_a_body_without_braces_gets_them(aicsim):
    text = fixed(aicsim, "\tTEXPANDS(a, 0.0f);\n\tif (n == 3) TABS(b, a); else return;\n")
    assert "if (n == 3) { pipe_barrier(PIPE_V); TABS(b, a); } else return;" in text


def test_a_loop_is_ordered_both_ways(aicsim):
    text = fixed(aicsim, "\tfor (int i = 0; i < n; ++i) {\n\t\tTLOAD(a, source);\n\t\tTABS(b, a);\n\t}\n")
    assert (
        "set_flag(PIPE_MTE2, PIPE_V" in text
        and "set_flag(PIPE_V, PIPE_MTE2" in text
        and "PIPE_ALL" not in text
    )


def test_a_fix_is_offered_but_not_applied_unasked(aicsim):
    path = aicsim.write("k.cpp", HEAD + "\tTLOAD(a, source);\n\tTABS(b, a);\n}\n")
    before = path.read_text()
    run = aicsim.run(path, "--sarif", "out.sarif", command="check")
    assert run.status == 1 and path.read_text() == before
    assert "verified" in run.findings[0]["fix"] and run.findings[0]["edits"][0]["line"] == 8
    (result,) = json.loads((aicsim.folder / "out.sarif").read_text())["runs"][0]["results"]
    (replacement,) = result["fixes"][0]["artifactChanges"][0]["replacements"]
    assert (
        replacement["deletedRegion"]["startLine"] == 8
        and "set_flag" in replacement["insertedContent"]["text"]
    )


def test_a_link_and_the_permissions_survive(aicsim):
    target = aicsim.write("real/k.cpp", HEAD + "\tTLOAD(a, source);\n\tTABS(b, a);\n}\n")
    target.chmod(0o640)
    (aicsim.folder / "link.cpp").symlink_to(target)
    assert aicsim.run(Path("link.cpp"), "--fix", command="check").status == 0
    assert (aicsim.folder / "link.cpp").is_symlink() and target.stat().st_mode & 0o777 == 0o640
    assert "set_flag" in target.read_text() and os.listdir(target.parent) == ["k.cpp"]
