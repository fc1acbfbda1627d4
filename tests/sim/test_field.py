"""Faults in which every access is in order, yet the numbers are wrong. The kernels are model-labelled."""

import json
from pathlib import Path

import pytest

FOLDER = Path(__file__).parent.parent / "kernels/field"
CASES = json.loads((FOLDER / "cases.json").read_text())
each_case = pytest.mark.parametrize("case", CASES, ids=[case["file"] for case in CASES])
# Only their callers know the block count and the tensor's size.
NEED_THEIR_INPUTS = ("syncall_on_some_cores.cpp", "load_past_short_tensor.cpp")
HEAD = """#include <pto/pto-inst.hpp>
using namespace pto;
#define ALL pipe_barrier(PIPE_ALL)
template <int R, int C> using Vec = Tile<TileType::Vec, float, R, C>;
template <int R, int C> using Gm = GlobalTensor<float, Shape<1, 1, 1, R, C>, Stride<1, 1, 1, C, 1>>;
extern "C" __global__ AICORE void k(__gm__ float* gm) {
    Vec<8, 64> a, b, c; TASSIGN(a, 0); TASSIGN(b, 0x1000); TASSIGN(c, 0x2000); \
Gm<8, 64> in(gm), out(gm + 512);
"""


def grave(run):
    return [(f["severity"], f["rule"]) for f in run.findings if f["severity"] != "note"]


def launch(aicsim, case, *options):
    return aicsim.run(FOLDER / case["file"], "--blocks", case["blocks"], *options, args=case["args"])


def run_steps(aicsim, steps, *options):
    """Drains the pipes after each step."""
    return aicsim.run(HEAD + "".join(f"{step}; ALL;\n" for step in steps.split(" | ")) + "}", *options)


@each_case
def test_the_fault_is_found_once_at_a_marked_line(aicsim, case):
    lines = (FOLDER / case["file"]).read_text().splitlines()
    wanted = [("warning" if case["rule"] == "live-tile-overwritten" else "error", case["rule"])]
    run = launch(aicsim, case)
    assert grave(run) == wanted, run.output
    assert "// <- here" in lines[run.findings[0]["locations"][0]["line"] - 1]
    if case["file"] not in NEED_THEIR_INPUTS:
        assert grave(aicsim.run(FOLDER / case["file"], command="check")) == wanted


@each_case
def test_the_fixed_twin_is_clean(aicsim, case):
    assert grave(launch(aicsim, case, "-DFIXED")) == []
    assert grave(aicsim.run(FOLDER / case["file"], "-DFIXED", command="check")) == []


def test_tiles_that_overlap_at_one_end(aicsim):
    run = aicsim.run(FOLDER / "live_tiles_overlap.cpp")
    assert [f["message"] for f in run.findings] == ["`TADD` reads `a` after `b` has overwritten what it held"]


@pytest.mark.parametrize(
    "steps, warns",
    [
        ("TASSIGN(b, 0) | TLOAD(a, in) | TLOAD(b, in) | TADD(c, a, b)", True),
        # A small work tile inside a table that is in use.
        (
            "Vec<1, 64> w, x; TASSIGN(w, 256); TASSIGN(x, 0x3000) | "
            "TLOAD(a, in) | TABS(c, a) | TEXPANDS(w, 1.0f) | "
            "TABS(c, a) | TABS(x, w)",
            True,
        ),
        # Another name for a result in place, and for the next value.
        ("TASSIGN(b, 0) | TLOAD(a, in) | TABS(b, a) | TABS(c, b) | TSTORE(out, a)", False),
        ("TASSIGN(b, 0) | TLOAD(a, in) | TABS(c, a) | TABS(b, c) | TSTORE(out, a)", False),
        # The same bytes, one use after the other.
        (
            "TASSIGN(b, 0) | TLOAD(a, in) | TABS(c, a) | TLOAD(b, in) | TABS(c, b) | "
            "TLOAD(a, in) | TABS(c, a)",
            False,
        ),
        # Cleared as a whole and filled in parts.
        (
            "Vec<1, 64> w, x; TASSIGN(w, 256); TASSIGN(x, 0x3000) | "
            "TEXPANDS(a, 0.0f) | TEXPANDS(w, 1.0f) | TABS(x, w) | "
            "TSTORE(out, a)",
            False,
        ),
        ("TRESHAPE(b, a) | TLOAD(a, in) | TLOAD(b, in) | TADD(c, a, b)", False),
    ],
)
def test_views_and_results_in_place_are_quiet(aicsim, steps, warns):
    assert grave(run_steps(aicsim, steps)) == [("warning", "live-tile-overwritten")] * warns


def test_tiles_that_do_not_fit_are_one_finding_with_their_layout(aicsim):
    run = run_steps(
        aicsim,
        "Vec<256, 64> p, q, r, s, t; TASSIGN(p, 0); TASSIGN(q, 0x10000); TASSIGN(r, 0x20000); "
        "TASSIGN(s, 0x30000); TASSIGN(t, 0x40000) | TEXPANDS(p, 1.0f) | TABS(q, p) | TABS(r, q) | "
        "TABS(s, r) | TABS(t, s)",
    )
    assert grave(run) == [("error", "out-of-bounds")]
    assert (
        "take 327680 bytes in all, of the 196608 that there are: `p` [0x0, 0x10000), `q`"
        in run.findings[0]["notes"][0]
    )


@pytest.mark.parametrize("command", [("run", "--blocks", 2), ("check",)])
def test_rings_that_overlap_are_named_with_their_size(aicsim, command):
    run = aicsim.run(FOLDER / "two_way_ring.cpp", *command[1:], command=command[0])
    assert (
        grave(run) == [("error", "fifo-protocol")] and "each needs 16384 bytes" in run.findings[0]["message"]
    )
    assert grave(aicsim.run(FOLDER / "two_way_ring.cpp", "-DFIXED", *command[1:], command=command[0])) == []


def test_a_load_past_a_given_shape_is_a_warning(aicsim):
    shape = {"in.shape[0]": 8, "in.shape[1]": 256}
    assert grave(aicsim.run(FOLDER / "load_past_short_tensor.cpp", args=shape)) == [
        ("warning", "out-of-bounds")
    ]
    assert grave(aicsim.run(FOLDER / "load_past_short_tensor.cpp", "-DFIXED", args=shape)) == []


def test_a_hard_barrier_under_simpler_needs_the_whole_chip(aicsim):
    kernel = FOLDER / "syncall_on_some_cores.cpp"
    assert aicsim.run(kernel, "--blocks", 48).findings == []
    assert aicsim.run(kernel).rules("note") == ["deadlock"]


@pytest.mark.parametrize(
    "steps, fails",
    [
        ("set_vector_mask(0, 0xff) | TADD(c, a, a)", True),
        ("set_vector_mask(0, -1) | TADD(c, a, a)", False),
        ("set_mask_count(); set_vector_mask(0, 8) | TEXPANDS(b, 1.0f) | TADD(c, a, b)", False),
        ("set_mask_count(); set_vector_mask(0, 8) | TMOV(b, a) | TEXP(c, b)", True),
        (
            "Tile<TileType::Vec, int32_t, 1, 32> i; TASSIGN(i, 0x3000) | "
            "TCI<decltype(i), decltype(b), int32_t, 0>(i, 0, b) | "
            "TEXP(c, a)",
            True,
        ),
    ],
)
def test_the_mask_reaches_tile_instructions(aicsim, steps, fails):
    run = run_steps(aicsim, "TLOAD(a, in) | " + steps)
    assert grave(run) == [("error", "invalid-instruction")] * fails, run.output


def test_an_empty_access_has_an_address_too(aicsim):
    empty = (
        "Tile<TileType::Vec, float, 1, 64, BLayout::RowMajor, 1, -1> e(0); TASSIGN(e, {}) | TEXPANDS(e, 1.0f)"
    )
    assert grave(run_steps(aicsim, empty.format(0x30000))) == [("warning", "out-of-bounds")]
    assert grave(run_steps(aicsim, empty.format(0x2FFE0))) == []
    raw = "set_mask_count(); set_vector_mask(0, 0); "
    raw += "vector_dup((__ubuf__ float*)0x30000, 1.0f, 1, 1, 1, 8, 0); set_mask_norm()"
    assert grave(run_steps(aicsim, raw)) == [("error", "out-of-bounds")]
