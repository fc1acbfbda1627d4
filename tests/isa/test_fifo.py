"""TPipe on both targets: tiles arrive intact after the ring wraps, and each misuse is named."""

from pathlib import Path

import numpy as np
import pytest

KERNEL = Path(__file__).parent / "kernels/fifo.cpp"
TILES = np.random.default_rng(3).integers(-500, 500, (19, 32, 32)).astype(np.float32)
WAYS = ["by rows", "one slot", "eight slots", "tensors", "to cube by GM", "to cube", "both ways"]
both_targets = pytest.mark.parametrize("arch", ["a2a3", "a5"])


def launch(aicsim, arch, way, n, pops=None):
    args = {"out": np.zeros_like(TILES), "in": TILES, "eye": np.eye(32, dtype=np.float32)}
    args |= {"ring": np.zeros(1 << 16, np.float32), "way": way, "n": n, "pops": n if pops is None else pops}
    return aicsim.run(KERNEL, "--arch", arch, "--core", "mixed", args=args, save=["out"])


def protocol_finding(run):
    return next(f for f in run.findings if f["rule"] == "fifo-protocol" and f["severity"] != "note")


def marks(finding):
    return [location["text"].rpartition("// ")[2] for location in finding["locations"]]


@both_targets
@pytest.mark.parametrize("way", WAYS)
def test_tiles_arrive_after_the_ring_wraps(aicsim, arch, way):
    run = launch(aicsim, arch, WAYS.index(way), len(TILES))
    assert (run.status, run.rules("warning")) == (0, []), run.output
    np.testing.assert_array_equal(run.saved["out"], TILES)


@both_targets
@pytest.mark.parametrize("n", [1, 2, 4, 5, 6])
def test_every_credit_is_taken_back(aicsim, arch, n):
    run = launch(aicsim, arch, 0, n)
    assert run.status == 0, run.output
    assert run.rules("note") == (["fifo-protocol"] if arch == "a5" and n > 4 else [])


@both_targets
def test_a_push_converts_and_rectifies(aicsim, arch):
    run = launch(aicsim, arch, 7, 1)
    assert run.status == 0, run.output
    np.testing.assert_array_equal(run.saved["out"][0], np.maximum(TILES[0], 0))


def test_both_vector_cores_may_push_the_same_tile(aicsim):
    run = launch(aicsim, "a2a3", 8, len(TILES))
    assert (run.status, run.rules("warning")) == (0, ["cross-core-race"]), run.output
    np.testing.assert_array_equal(run.saved["out"], TILES)


@both_targets
def test_a_hang_names_the_pipe_the_slot_and_the_credit(aicsim, arch):
    run = launch(aicsim, arch, 10, 9)
    assert run.rules() == ["deadlock", "fifo-protocol"]
    finding = protocol_finding(run)
    assert finding["message"] == "slot 0 of `fifo` is never freed, so AIC0 waits for ever for credit 1"
    assert marks(finding) == ["allocate", "hold"]


def test_an_unfreed_slot_is_a_warning_while_no_credit_is_due(aicsim):
    run = launch(aicsim, "a2a3", 10, 1)
    assert (run.status, run.rules("warning")) == (0, ["fifo-protocol"])


@both_targets
@pytest.mark.parametrize(
    "pushes, pops, beside", [(3, 2, "event-leak"), (2, 3, "deadlock"), (9, 2, "deadlock")]
)
def test_counts_that_disagree(aicsim, arch, pushes, pops, beside):
    run = launch(aicsim, arch, 0, pushes, pops)
    assert run.rules() == [beside, "fifo-protocol"], run.output
    assert {"push", "pop"} <= set(marks(protocol_finding(run)))
    assert "2 tiles" in protocol_finding(run)["message"]


def test_a_producer_too_far_ahead(aicsim):
    assert launch(aicsim, "a2a3", 11, 2).status == 0
    finding = protocol_finding(launch(aicsim, "a2a3", 11, 3))
    assert finding["message"].startswith("`first` is full, and credit 1 never comes back")
    assert marks(finding)[0] == "full"


@pytest.mark.parametrize(
    "way, n, rule, words",
    [
        (12, 1, "event-pool-overflow", "flags 15 to 16"),
        (13, 1, "fifo-protocol", "LocalSlotNum of 3"),
        (14, 1, "out-of-bounds", "local ring of `fifo`"),
        (15, 1, "fifo-protocol", "different rings"),
        # A period of two does not divide five slots, so the first wrap waits for nothing.
        (16, 6, "cross-core-race", "TPUSH"),
    ],
)
def test_declarations_that_cannot_work(aicsim, way, n, rule, words):
    run = launch(aicsim, "a2a3", way, n)
    assert run.rules() == [rule], run.output
    assert words in run.findings[0]["message"]


@pytest.mark.parametrize("arch, lanes", [("a2a3", [0, 0]), ("a5", [0, 1])])
def test_the_subblock_register_under_simpler(aicsim, arch, lanes):
    source = """#include <pto/pto-inst.hpp>
    #include "intrinsic.h"
    extern "C" void kernel_entry(int64_t* args) {
        int32_t* out = reinterpret_cast<int32_t*>(args[0]);
    #ifdef __DAV_VEC__
        out[16 * get_sub_block_id(args)] = get_subblockid();
    #endif
    }"""
    run = aicsim.run(
        source, "--arch", arch, "--core", "mixed", args={"out": np.full((2, 16), 7, np.int32)}, save=["out"]
    )
    assert list(run.saved["out"][:, 0]) == lanes
