"""Each rule of time at its edge, on a chip whose figures are round enough to work the cycles out by hand."""

import json
import math
from pathlib import Path

import pytest

RULES = Path(__file__).with_name("timing_rules.cpp")
ADDS, BARRIER, FLAG, PIPE_ALL, WAIT_FIRST, BANKS, REREAD, OWN_DATA, SCALAR, WINDOW, CHAIN, HANG = range(12)

# An add holds V for 32 cycles and drains for 20. A load holds MTE2 for 64 and drains for 100.
ROUND = {
    "clock_mhz": 1000,
    "launch.overhead": 100,
    "launch.per_core": 0,
    "launch.per_cluster": 0,
    "launch.block_switch": 7,
    "launch.block_interval": 0,
    "queue.vector.v": 4,
    "scalar.issue": 1,
    "scalar.sync_issue": 1,
    "scalar.access": 3,
    "scalar.operation": 1,
    "scalar.cache_miss": 200,
    "sync.flag": 10,
    "sync.barrier": 1,
    "sync.barrier_all": 1,
    "sync.cross_core_interval": 0,
    "vector.add.repeat_32bit": 2,
    "vector.add.setup": 0,
    "vector.add.drain": 20,
    "vector.bank_conflict_slowdown": 2,
    "transfer.gm_to_ub.bytes_per_cycle": 64,
    "transfer.gm_to_ub.drain": 100,
    "transfer.gm_to_ub.minimum": 0,
    "memory.hbm_latency": 0,
    "memory.issue_minimum": 1,
    "memory.hbm_gb_per_s": 1024,
    "memory.burst": 0,
    "memory.vector_miss": 0,
}
START = 101


@pytest.fixture
def timed(aicsim):
    def run(which, n=1, *options, figures=None):
        chip = aicsim.write("round.json", json.dumps({"figures": ROUND | (figures or {})}))
        return aicsim.run(RULES, "--chip", chip, *options, args={"which": which, "n": n})

    return run


def cycles(run):
    return run.kernel["timing"]["cycles"]


def pipe(run, name):
    return run.kernel["timing"]["cores"][0]["pipes"][name]


@pytest.mark.parametrize(
    "which, n, expected",
    [
        pytest.param(ADDS, 1, 32 + 20, id="alone"),
        pytest.param(ADDS, 2, 2 * 32 + 20, id="drain overlaps the next"),
        pytest.param(BARRIER, 1, 52 + 1 + 52, id="a barrier waits for the drain"),
        pytest.param(FLAG, 0, 164 + 1 + 10 + 1 + 52, id="a flag follows completion"),
        pytest.param(FLAG, 1, 64 + 1 + 164, id="a set holds nothing back"),
        pytest.param(PIPE_ALL, 1, 164 + 1 + 1 + 52, id="PIPE_ALL stalls issue"),
        pytest.param(BANKS, 224, 32 + 20, id="one bank group in common"),
        pytest.param(BANKS, 256, 16 + 20, id="no bank group in common"),
        pytest.param(BANKS, 288, 32 + 20, id="one in common again"),
        pytest.param(SCALAR, 16, 200 + 16 * 4 - 1, id="one cache line"),
        pytest.param(SCALAR, 17, 400 + 17 * 4 - 1, id="two cache lines"),
    ],
)
def test_cycles(timed, which, n, expected):
    run = timed(which, n)
    assert cycles(run) == START + expected
    assert sum(line["cycles"] for line in run.kernel["explanation"]["critical_path"]) == cycles(run)


def test_busy_and_stalled_cycles(timed):
    run = timed(FLAG, 0)
    assert pipe(run, "MTE2") == {"busy": 165, "stalled": 0, "instructions": 2}
    assert pipe(run, "V") == {"busy": 53, "stalled": 173, "instructions": 2}
    assert run.kernel["timing"]["microseconds"] == cycles(run) / 1000


@pytest.mark.parametrize("count, stalled", [(5, 0), (6, 28), (7, 28 + 31)])
def test_s_stalls_only_on_a_full_queue(timed, count, stalled):
    assert pipe(timed(ADDS, count), "S")["stalled"] == stalled


@pytest.mark.parametrize("count, warnings", [(3, []), (4, ["deadlock"]), (30, ["deadlock"])])
def test_a_jammed_queue_is_lifted_and_reported(timed, count, warnings):
    run = timed(WAIT_FIRST, count)
    assert (run.status, run.rules("warning")) == (0, warnings)
    assert pipe(run, "V")["instructions"] == count + 1


def test_a_run_that_hangs_is_timed_until_it_does(timed):
    run = timed(HANG, 30)
    assert run.rules() == ["deadlock"] and not run.rules("warning")
    assert cycles(run) == START + 52 and "explanation" not in run.kernel


@pytest.mark.parametrize("tiles, misses", [(4, 4), (5, 10)])
def test_l2_holds_what_fits(timed, tiles, misses):
    run = timed(REREAD, tiles, figures={"memory.l2_bytes": 4 * 4096, "memory.hbm_latency": 300})
    assert cycles(run) == START + 2 * tiles * 165 + misses * 300
    assert run.kernel["explanation"]["rates"]["hbm_bytes"] == misses * 4096


@pytest.mark.parametrize("blocks, moving", [(4, 64), (5, 80), (48, 768)])
def test_cores_share_hbm(timed, blocks, moving):
    run = timed(OWN_DATA, 1, "--blocks", blocks, figures={"memory.hbm_gb_per_s": 256})
    assert cycles(run) == START + moving + 100


@pytest.mark.parametrize(
    "offset, figures, moving",
    [
        (0, {"memory.burst": 2}, 64 + 31 * 2),
        (0, {"memory.burst": 2, "memory.fill_bytes": 128}, 64),
        (8, {"memory.burst": 2, "memory.fill_bytes": 128, "memory.unaligned_bytes": 0}, 64 + 31 * 2),
        (0, {"memory.vector_miss": 2}, 64),
        (0, {"memory.vector_miss": 3}, 32 * 3),
        (32, {"memory.unaligned_bytes": 3584}, 64),
        (33, {"memory.unaligned_bytes": 3584}, 32 * 4),
    ],
)
def test_32_short_bursts(timed, offset, figures, moving):
    assert cycles(timed(WINDOW, offset, figures=figures)) == START + moving + 100


@pytest.mark.parametrize("offset, fill, fetched", [(0, 512, 512), (0, 128, 128), (8, 128, 256), (0, 32, 128)])
def test_a_miss_fetches_whole_parts_of_a_line(timed, offset, fill, fetched):
    run = timed(WINDOW, offset, figures={"memory.fill_bytes": fill})
    assert run.kernel["explanation"]["rates"]["hbm_bytes"] == 32 * fetched


@pytest.mark.parametrize("blocks, clusters", [(2, 1), (3, 2), (48, 24)])
def test_start_up_grows_with_the_clusters_in_use(timed, blocks, clusters):
    run = timed(ADDS, 1, "--blocks", blocks, figures={"launch.per_cluster": 500})
    assert cycles(run) == START + 500 * (clusters - 1) + 52


@pytest.mark.parametrize("blocks, expected", [(48, 52), (49, 52 + 7 + 1 + 52)])
def test_blocks_past_the_cores_take_turns(timed, blocks, expected):
    run = timed(ADDS, 1, "--blocks", blocks)
    assert cycles(run) == START + expected
    assert len(run.kernel["timing"]["cores"]) == 48


def test_a_long_critical_path_adds_up_after_it_is_folded(timed, aicsim):
    run = timed(CHAIN, 2000, "--trace", "trace.json")
    path = run.kernel["explanation"]["critical_path"]
    assert sum(line["cycles"] for line in path) == cycles(run)
    assert [(line["what"], line["cycles"]) for line in path[:2]] == [
        ("TLOAD", 2000 * 164),
        ("TADD", 2000 * 52),
    ]


HANDSHAKE = """
#include <pto/pto-inst.hpp>
extern "C" __global__ AICORE void handshake() {
#ifdef __DAV_CUBE__
    ffts_cross_core_sync(PIPE_FIX, 1 | 2 << 4 | 3 << 8);
#else
    wait_flag_dev(3);
#endif
}
"""


def test_a_signal_takes_longer_between_cores(aicsim):
    chip = aicsim.write("round.json", json.dumps({"figures": ROUND | {"sync.cross_core": 500}}))
    run = aicsim.run(HANDSHAKE, "--core", "mixed", "--chip", chip)
    assert cycles(run) == START + 1 + 500 + 1
    assert [core["name"] for core in run.kernel["timing"]["cores"]] == ["AIC0", "AIV0", "AIV1"]
    assert run.kernel["explanation"]["stalls"][0]["cause"] == "other-core"


@pytest.mark.parametrize("blocks", [1, 2, 24])
def test_signals_between_cores_pass_one_at_a_time(aicsim, blocks):
    figures = ROUND | {"sync.cross_core": 500, "sync.cross_core_interval": 30}
    chip = aicsim.write("round.json", json.dumps({"figures": figures}))
    run = aicsim.run(HANDSHAKE, "--core", "mixed", "--chip", chip, "--blocks", blocks)
    assert cycles(run) == START + 1 + 30 * (blocks - 1) + 500 + 1
    hints = run.kernel["explanation"]["hints"]
    assert any("signals queue for" in hint for hint in hints) == (blocks == 24)


def test_pipe_all_has_its_own_cost(timed):
    assert cycles(timed(PIPE_ALL, figures={"sync.barrier_all": 41})) == cycles(timed(PIPE_ALL)) + 40
    assert cycles(timed(BARRIER, figures={"sync.barrier_all": 41})) == cycles(timed(BARRIER))


def test_further_blocks_queue_for_their_start(timed):
    two, three = (timed(ADDS, 1, "--blocks", 48 * n, figures={"launch.block_interval": 500}) for n in (2, 3))
    assert cycles(three) - cycles(two) == 24 * 500


STORES = """
#include <pto/pto-inst.hpp>
using namespace pto;
extern "C" __global__ AICORE void stores(__gm__ float* out) {
    Tile<TileType::Vec, float, 1, 4096> tile;
    TASSIGN(tile, 0);
    TEXPANDS(tile, 1.0f);
    pipe_barrier(PIPE_ALL);
    for (int i = 0; i < 3; ++i) {
        GlobalTensor<float, Shape<1, 1, 1, 1, 4096>, pto::Stride<1, 1, 1, 4096, 1>> to(out + i * 4096);
        TSTORE(to, tile);
    }
}
"""


def test_only_the_last_store_waits_for_its_acknowledgement(aicsim):
    def with_latency(latency):
        chip = aicsim.write("round.json", json.dumps({"figures": ROUND | {"memory.store_latency": latency}}))
        return cycles(aicsim.run(STORES, "--chip", chip))

    assert with_latency(1000) == with_latency(0) + 1000


def test_the_range_widens_with_the_share_of_assumed_figures(timed):
    measured = {name: {"value": value, "basis": "measured"} for name, value in ROUND.items()}
    measured |= {"accuracy.faster": 0.12, "accuracy.slower": 0.24, "accuracy.cold_start": 50}
    sure = timed(CHAIN, 100, figures=measured).kernel["timing"]
    time = sure["microseconds"]
    assert "assumed" not in sure
    assert sure["range_microseconds"] == pytest.approx([0.88 * time, 1.24 * time + 0.05], abs=0.001)

    run = timed(CHAIN, 100, figures=measured | {"transfer.gm_to_ub.drain": 100, "vector.add.drain": 20})
    timing = run.kernel["timing"]
    shares = [100 * 100 / cycles(run), 100 * 20 / cycles(run)]
    assert [each["figure"] for each in timing["assumed"]] == ["transfer.gm_to_ub.drain", "vector.add.drain"]
    assert [each["share"] for each in timing["assumed"]] == pytest.approx(shares, abs=0.001)
    low, high = 1 - math.hypot(0.12, sum(shares) / 2), 1 + math.hypot(0.24, sum(shares))
    assert timing["range_microseconds"] == pytest.approx([low * time, high * time + 0.05], rel=0.002)
    assert "main assumption is transfer.gm_to_ub.drain" in " ".join(run.output.split())


TASK = """
#include <pto/pto-inst.hpp>
extern "C" __aicore__ void kernel_entry(__gm__ int64_t* args) {
    pto::Tile<pto::TileType::Vec, float, 1, 64> tile;
    TASSIGN(tile, 0);
    TEXPANDS(tile, 1.0f);
}
"""


def test_a_task_of_simpler_finds_its_cores_running(aicsim):
    chip = aicsim.write("round.json", json.dumps({"figures": ROUND | {"launch.per_cluster": 500}}))
    alone, many = (aicsim.run(TASK, "--core", "vector", "--chip", chip, "--blocks", n) for n in (1, 48))
    assert cycles(many) == cycles(alone)


# A move to L0A holds MTE1 for 128 cycles and drains for 50, and one to L0B for 256 and 30. A load into L1
# holds MTE2 for 512.
CUBE = {
    "transfer.l1_to_l0a.bytes_per_cycle": 256,
    "transfer.l1_to_l0a.setup": 0,
    "transfer.l1_to_l0b.bytes_per_cycle": 128,
    "transfer.l1_to_l0b.setup": 0,
    "transfer.l1_to_l0b.drain": 30,
    "transfer.img2col_drain": 50,
    "transfer.gm_to_l1_converting.bytes_per_cycle": 64,
    "transfer.gm_to_l1_converting.drain": 0,
    "transfer.gm_to_l1_converting.minimum": 0,
    "memory.l2_starts_warm": True,
}
TO_A, TO_B, LOAD_LOW, LOAD_HIGH = "1234"


@pytest.fixture
def on_cube(aicsim):
    def run(steps, figures=None):
        chip = aicsim.write("round.json", json.dumps({"figures": ROUND | CUBE | (figures or {})}))
        kernel = Path(__file__).with_name("timing_l1.cpp")
        return aicsim.run(kernel, "--core", "cube", "--chip", chip, args={"steps": int(steps[::-1])})

    return run


@pytest.mark.parametrize(
    "steps, expected",
    [
        (TO_A + TO_A, 2 * 128 + 50),
        (TO_B + TO_B, 2 * 256 + 30),
        (TO_A + TO_B, 128 + 50 + 256 + 30),
    ],
)
def test_mte1_drains_before_it_changes_factor(on_cube, steps, expected):
    assert cycles(on_cube(steps)) == START + expected


@pytest.mark.parametrize(
    "steps, share, lost",
    [
        (TO_B + LOAD_HIGH, 1, 0),
        (TO_B + LOAD_LOW, 0, 0),
        (TO_B + LOAD_LOW, 1, 255),
        (TO_B + LOAD_LOW, 0.2, 51),
    ],
)
def test_a_load_gives_way_to_reads_of_its_half_of_l1(on_cube, steps, share, lost):
    run = on_cube(steps, {"memory.l1_conflict": share})
    assert cycles(run) == START + 1 + 512 + lost
    assert any("half of L1" in hint for hint in run.kernel["explanation"]["hints"]) == (lost > 0)


def test_a_part_brings_its_clock_and_cores(aicsim):
    run = aicsim.run(RULES, "--chip", "910b3", "--blocks", 48, args={"which": ADDS, "n": 1})
    timing = run.kernel["timing"]
    assert (run.kernel["chip"], len(timing["cores"])) == ("910B3", 40)
    assert timing["microseconds"] == pytest.approx(timing["cycles"] / 1800)


@pytest.mark.parametrize(
    "text, cause",
    [
        ("{", "parse error"),
        ("[]", "must hold a JSON object"),
        ('{"format": 2}', "has format 2"),
        ('{"arch": "a5"}', "a chip of a5"),
        ('{"base": "910X"}', "910B1, 910B2"),
        ('{"clock": 1}', 'unknown key "clock"'),
        ('{"figures": {"clock": 1}}', "did you mean clock_mhz"),
        ('{"figures": {"clock_mhz": 0}}', "must be from 1"),
        ('{"figures": {"clock_mhz": "fast"}}', "must be a number"),
        ('{"figures": {"clusters": 1.5}}', "whole number"),
        ('{"figures": {"clusters": {"value": 2, "basis": "guessed"}}}', "measured, documented or assumed"),
    ],
)
def test_a_bad_chip_file_names_its_fault(aicsim, text, cause):
    run = aicsim.run(RULES, "--chip", aicsim.write("bad.json", text))
    assert run.status == 2 and "bad.json" in run.output and cause in run.kernel["reason"]


def test_both_targets_give_every_figure_a_basis_and_an_origin(aicsim):
    targets = [json.loads(path.read_text()) for path in (aicsim.root / "models/targets").glob("*.json")]
    assert targets[0]["figures"].keys() == targets[1]["figures"].keys()
    for target in targets:
        for figures in [target["figures"], *target["parts"].values()]:
            assert all(
                f["basis"] in ("measured", "documented", "assumed") and f["origin"] for f in figures.values()
            )
