"""Barriers, signals, copies between ranks and asynchronous DMA, on one device."""

from pathlib import Path

import numpy as np
import pytest

KERNEL = Path(__file__).parent / "kernels/sharing.cpp"
IN, BEFORE = np.random.default_rng(4).integers(-99, 99, (2, 40, 64)).astype(np.float32)
MEET, SIGNAL, RELAY, COLLECTIVE, ASYNC, PREFETCH = range(6)
both_targets = pytest.mark.parametrize("arch", ["a2a3", "a5"])

MIXED_BARRIER = """#include <pto/pto-inst.hpp>
using namespace pto;
extern "C" __global__ void k(int32_t* words, int32_t* counter, int n) {
#ifdef __DAV_CUBE__
    const int core = 3 * get_block_idx();
#else
    const int core = 3 * get_block_idx() + 1 + get_subblockid();
#endif
    st_dev(core + 1, words + 16 * core, 0);
    if (n == 0) SYNCALL<SyncCoreType::Mix>();
    if (n == 1) SYNCALL<SyncAllMode::Soft, SyncCoreType::Mix>(comm::Signal(counter), 6);
    if (n == 2) SYNCALL<SyncCoreType::AICOnly>();
    for (int other = 0; other < 6; ++other) words[16 * (6 + core)] += words[16 * other];
}
"""


def launch(aicsim, way, n, blocks=1, arch="a2a3"):
    args = {"out": BEFORE, "in": IN, "words": np.zeros(64, np.int32), "way": way, "n": n}
    args["workspace"] = np.zeros(40 * 1024, np.uint8)
    options = ["--arch", arch, "--core", "vector", "--blocks", blocks]
    return aicsim.run(KERNEL, *options, args=args, save=["out"])


def assert_writes(run, *placed):
    """Clean, and `out` has changed only by these (first row, rows)."""
    assert (run.status, run.findings) == (0, []), run.output
    expected = BEFORE.copy()
    for first, values in placed:
        expected.reshape(-1)[first * 64 :][: values.size] = values.reshape(-1)
    np.testing.assert_array_equal(run.saved["out"], expected)


@both_targets
@pytest.mark.parametrize("n", [1, 2], ids=["flags", "counter"])
def test_a_barrier_orders_the_blocks(aicsim, arch, n):
    assert_writes(launch(aicsim, MEET, n, 4, arch), (0, IN[:4]), (4, np.roll(IN[:4], -1, axis=0)))


def test_without_it_they_race(aicsim):
    assert launch(aicsim, MEET, 0, 4).rules() == ["cross-core-race"]


@both_targets
def test_a_mixed_barrier_orders_every_core(aicsim, arch):
    for n in range(3):
        args = {"words": np.zeros((12, 16), np.int32), "counter": np.zeros(16, np.int32), "n": n}
        options = ["--arch", arch, "--core", "mixed", "--blocks", 2]
        run = aicsim.run(MIXED_BARRIER, *options, args=args, save=["words"])
        if n == 2:
            assert "cross-core-race" in run.rules()
        else:
            assert run.status == 0, run.output
            assert list(run.saved["words"][6:, 0]) == [21] * 6


@pytest.mark.parametrize("n", [0, 1, 2], ids=["wait", "test", "a word each"])
def test_a_signal_orders_what_came_before_it(aicsim, n):
    assert_writes(launch(aicsim, SIGNAL, n, 3), (1, IN[1:3]), (3, IN[1:3]))


def test_a_signal_overtakes_a_store_in_flight(aicsim):
    assert launch(aicsim, SIGNAL, 3, 3).rules() == ["cross-core-race"]


def test_a_signal_that_no_core_sends_needs_a_peer(aicsim):
    run = launch(aicsim, SIGNAL, 4, 3)
    assert (run.status, run.findings) == (2, [])
    assert run.kernel["reason"].startswith("needs a peer device")


@pytest.mark.parametrize("n, result", enumerate([IN[:10], IN[:10], IN[:10] + BEFORE[:10]]))
def test_put_and_get_copy_in_ragged_chunks(aicsim, n, result):
    assert_writes(launch(aicsim, RELAY, n), (0, result))


def test_collectives(aicsim):
    ranks = IN[:24].reshape(3, 8, 64)[:, :5]
    assert_writes(launch(aicsim, COLLECTIVE, 0), (0, ranks))
    assert_writes(launch(aicsim, COLLECTIVE, 1), (0, IN[:5]), (8, IN[5:10]), (16, IN[10:15]))
    assert_writes(launch(aicsim, COLLECTIVE, 2), (0, IN[:5]), (8, IN[:5]), (16, IN[:5]))
    assert_writes(launch(aicsim, COLLECTIVE, 3), (0, ranks.sum(axis=0)))
    assert_writes(launch(aicsim, COLLECTIVE, 4), (0, ranks.max(axis=0)))
    assert launch(aicsim, COLLECTIVE, 5).rules() == ["invalid-instruction"]


@both_targets
@pytest.mark.parametrize("n", [0, 1], ids=["wait", "test"])
def test_asynchronous_copies_arrive(aicsim, arch, n):
    flat = IN.reshape(-1)
    assert_writes(launch(aicsim, ASYNC, n, arch=arch), (0, flat[:1000]), (16, flat[1024:2024]), (32, IN[0]))


@pytest.mark.parametrize("n", [2, 3, 4], ids=["an earlier event", "PIPE_ALL", "an ignored test"])
def test_only_its_own_event_orders_a_copy(aicsim, n):
    assert launch(aicsim, ASYNC, n).rules() == ["race"]


def test_a_copy_without_a_workspace_is_not_silent(aicsim):
    assert launch(aicsim, ASYNC, 5).rules("warning") == ["dma-workspace"]


def test_a_prefetch_completes_and_takes_the_start_of_ub(aicsim):
    assert_writes(launch(aicsim, PREFETCH, 256), (0, IN[0]))
    assert launch(aicsim, PREFETCH, 0).rules() == ["uninitialized-read"]
