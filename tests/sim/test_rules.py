"""Each rule at its edge: the smallest fault beside the nearest legal code."""

import numpy as np
import pytest

PREAMBLE = """\
#include <pto/pto-inst.hpp>
using namespace pto;
using Vec = Tile<TileType::Vec, float, 16, 64, BLayout::RowMajor, -1, -1>;
using Gm = GlobalTensor<float, Shape<1, 1, 1, -1, -1>, Stride<1, 1, 1, 64, 1>>;
using Dims = Shape<1, 1, 1, -1, -1>;
using Loaded = Event<Op::TLOAD, Op::TADD>;
#define SET(from, to, id) set_flag(PIPE_##from, PIPE_##to, (event_t)(id))
#define WAIT(from, to, id) wait_flag(PIPE_##from, PIPE_##to, (event_t)(id))
#define SYNC(from, to) SET(from, to, 1); WAIT(from, to, 1)
#define ALL pipe_barrier(PIPE_ALL)
#define SIGNAL(mode, id) ffts_cross_core_sync(PIPE_MTE3, 1 | (mode) << 4 | (id) << 8)
#define MEET SIGNAL(0, 1); wait_flag_dev(1)
#define FLUSH(p) dcci((__gm__ void*)(p), cache_line_t::SINGLE_CACHE_LINE)
#define PUBLISH(p) FLUSH(p); dsb(DSB_DDR)
#define REPEAT(n) for (int i = 0; i < (n); ++i)
extern "C" __global__ AICORE void rules(__gm__ float* gm, __gm__ int32_t* words, int32_t n) {
    Vec a(2, 64), b(2, 64), left(2, 8), right(2, 8), big(16, 64), big2(16, 64), most(15, 64), row(1, 64);
    TASSIGN(a, 0); TASSIGN(b, 0x1000); TASSIGN(left, 0); TASSIGN(right, 32); TASSIGN(row, 0);
    TASSIGN(big, 0); TASSIGN(big2, 0x1000); TASSIGN(most, 0);
    Gm in(gm, Dims(2, 64)), out(gm + 1024, Dims(2, 64)), narrow(gm, Dims(2, 8)), line(gm + 1024, Dims(1, 64));
    Gm counts((__gm__ float*)words, Dims(2, 64));
    volatile __gm__ int32_t* signal = words + 512;
    const bool first = get_block_idx() == 0;
"""

FILL = "TEXPANDS(big, 1.0f); TEXPANDS(big2, 1.0f); ALL;"
NINE = "Loaded e[9]; REPEAT(9) { e[i].Record(); %s } %s"

# Name: code, the findings as "severity rule", blocks.
CASES = {
    "vector barrier orders no load": ("TLOAD(a, in); pipe_barrier(PIPE_V); TABS(b, a);", ["error race"]),
    "PIPE_ALL orders a load": ("TLOAD(a, in); ALL; TABS(b, a);", []),
    "flags compose": ("TLOAD(a, in); SYNC(MTE2, V); SYNC(V, MTE3); TSTORE(out, a);", []),
    "a flag is no barrier": ("TLOAD(a, in); SYNC(MTE2, V); TLOAD(a, in);", ["error race"]),
    "a round trip is a barrier": ("TLOAD(a, in); SYNC(MTE2, V); SYNC(V, MTE2); TLOAD(a, in);", []),
    "a wait may precede its set": ("WAIT(MTE2, V, 0); TABS(b, a); TLOAD(a, in); SET(MTE2, V, 0);", []),
    "interleaved columns do not overlap": ("TLOAD(left, narrow); TEXPANDS(right, 0.0f);", []),
    "a fresh tile keeps the address": ("b = Vec(1, 64); TLOAD(a, in); TEXPANDS(b, 0.0f);", []),
    "a placed tile gives its address": ("b = row; TLOAD(a, in); TEXPANDS(b, 0.0f);", ["error race"]),
    "short vector chain": (FILL + "TABS(most, most); TABS(most, most);", ["error race"]),
    "long exact vector chain": (FILL + "TABS(big, big); TABS(big2, big);", []),
    "long inexact vector chain": (FILL + "TABS(big, big); TABS(b, a);", ["warning race"]),
    "short chain around a long instruction": (
        FILL + "TABS(a, a); TABS(big2, big2); TABS(a, a);",
        ["warning race"],
    ),
    "short chain around 15 repeats": (FILL + "TABS(b, b); TABS(most, most); TABS(b, b);", ["error race"]),
    "short chain around 15 repeats and 1": (
        FILL + "TASSIGN(row, 0x2000); TABS(b, b); TABS(most, most); TEXPANDS(row, 0.0f); TABS(b, b);",
        ["warning race"],
    ),
    "short chain into a long instruction": (FILL + "TABS(a, a); TABS(big2, big);", ["error race"]),
    "scalar write then V": (FILL + "a.SetValue(0, 2.0f); TABS(b, a);", ["error race"]),
    "scalar write then MTE3": (FILL + "a.SetValue(0, 2.0f); TSTORE(out, a);", ["warning race"]),
    "scalar read then V": (FILL + "a.GetValue(0); TABS(a, a);", []),
    "store then scalar load": (FILL + "TSTORE(counts, a); words[512] = words[0];", ["error race"]),
    "eight live events": ("Loaded e[8]; REPEAT(8) e[i].Record(); REPEAT(8) e[i].Wait();", []),
    "nine live events": (NINE % ("", "REPEAT(9) e[i].Wait();"), ["error event-pool-overflow"]),
    "nine events in turn": (NINE % ("e[i].Wait();", ""), []),
    "set again after its wait": ("REPEAT(3) { SET(V, MTE3, 7); WAIT(V, MTE3, 7); }", []),
    "flag held across PIPE_ALL": ("SET(V, MTE3, 6); ALL; WAIT(V, MTE3, 6);", []),
    "wait with no set": ("WAIT(V, MTE3, 0); ALL;", ["error deadlock"]),
    "waits in a cycle": (
        "WAIT(V, MTE2, 0); SET(MTE2, V, 0);\nWAIT(MTE2, V, 0); SET(V, MTE2, 0);",
        ["error deadlock"],
    ),
    "set behind a full queue": (
        "WAIT(V, MTE2, 0); REPEAT(40) { TLOAD(a, in); pipe_barrier(PIPE_MTE2); } SET(V, MTE2, 0);",
        ["warning deadlock"],
    ),
    "pipe of the cube": ("TLOAD(a, in); pipe_barrier(PIPE_FIX);", ["error invalid-instruction"]),
    "last bytes of UB": ("TASSIGN(a, 192 * 1024 - 512); TLOAD(a, in);", []),
    "past UB": ("TASSIGN(a, 192 * 1024 - 480); TLOAD(a, in);", ["error out-of-bounds"]),
    "past a buffer": ("Gm end(gm + 2048 - 127, Dims(2, 64)); TLOAD(a, end);", ["error out-of-bounds"]),
    "scalar past a buffer": ("words[0] = words[1024];", ["error out-of-bounds"]),
    "misaligned scalar": ("words[64] = *(__gm__ int32_t*)((__gm__ char*)words + 2);", ["error misaligned"]),
    "undefined row is not stored": ("TEXPANDS(row, 1.0f); ALL; TABS(a, a); ALL; TSTORE(line, row);", []),
    "undefined row is stored": (
        "TEXPANDS(row, 1.0f); ALL; TABS(a, a); ALL; TSTORE(out, a);",
        ["error uninitialized-read"],
    ),
    "undefined scalar": ("a.GetValue(3);", ["error uninitialized-read"]),
    "two cores store one tile": (FILL + "TSTORE(out, a);", ["error cross-core-race"], 2),
    "two cores add atomically": (FILL + "TSTORE<Vec, Gm, AtomicType::AtomicAdd>(out, a);", [], 2),
    "cores meet between": (FILL + "if (first) TSTORE(out, a); MEET; if (!first) TLOAD(a, out);", [], 2),
    "a block past the last core": (
        FILL + "if (first) TSTORE(out, a); if (get_block_idx() == 48) TLOAD(a, out);",
        ["error cross-core-race"],
        49,
    ),
    "more blocks than can meet": ("MEET;", ["error deadlock"], 49),
    "counter at 15": ("REPEAT(15) SIGNAL(0, 2); REPEAT(15) wait_flag_dev(2);", [], 2),
    "counter at 16": (
        "REPEAT(16) SIGNAL(0, 2); REPEAT(16) wait_flag_dev(2);",
        ["error event-pool-overflow"],
        2,
    ),
    "counter kept down": ("REPEAT(40) { MEET; }", [], 2),
    "count left over": ("SIGNAL(0, 2);", ["error event-leak"], 2),
    "set by one core only": ("TLOAD(a, in); if (first) SIGNAL(0, 2);", ["error event-leak"], 2),
    "poll is an edge": (
        FILL + "if (!first) { TSTORE(out, a); ALL; *signal = 1; PUBLISH(signal); }"
        "else { do FLUSH(signal); while (*signal == 0); TLOAD(a, out); }",
        [],
        2,
    ),
    "poll without volatile": (
        FILL + "if (!first) { TSTORE(out, a); ALL; words[0] = 1; PUBLISH(words); }"
        "else { do FLUSH(words); while (words[0] == 0); TLOAD(a, out); }",
        [],
        2,
    ),
    "signal overtakes the store": (
        FILL + "if (!first) { TSTORE(out, a); *signal = 1; PUBLISH(signal); }"
        "else { do FLUSH(signal); while (*signal == 0); TLOAD(a, out); }",
        ["error cross-core-race"],
        2,
    ),
    "poll with no dcci": (
        "if (!first) { *signal = 1; PUBLISH(signal); } else { while (*signal == 0) {} }",
        ["error stale-cache"],
        2,
    ),
    "two cores in one line": ("words[get_block_idx()] = 1; PUBLISH(words);", ["error stale-cache"], 2),
    "a line for each core": ("words[16 * get_block_idx()] = 1; PUBLISH(words);", [], 2),
    "one line in turns": (
        "if (first) { words[0] = 1; PUBLISH(words); } MEET; if (!first) words[1] = words[0];",
        [],
        2,
    ),
    "own store not flushed": ("words[0] = 1; ALL; TLOAD(a, counts);", ["error stale-cache"]),
    "flush with no dsb": ("words[0] = 1; FLUSH(words); TLOAD(a, counts);", ["warning stale-cache"]),
    "line held across a store": (
        FILL + "int x = words[0]; TSTORE(counts, a); ALL; words[512] = x + words[1];",
        ["error stale-cache"],
    ),
    "line dropped after a store": (
        FILL + "int x = words[0]; TSTORE(counts, a); ALL; FLUSH(words); words[512] = x + words[1];",
        [],
    ),
    "store in flight, stand-alone": (FILL + "TSTORE(out, a);", []),
}

SOURCE = (
    PREAMBLE + "".join(f"if (n == {n}) {{ {case[0]} }}\n" for n, case in enumerate(CASES.values())) + "}\n"
)


def launch(aicsim, name, *options):
    buffers = {"gm": np.zeros(2048, np.float32), "words": np.zeros(1024, np.int32)}
    blocks = (*CASES[name], 1)[2]
    return aicsim.run(SOURCE, "--blocks", blocks, *options, args={**buffers, "n": list(CASES).index(name)})


@pytest.mark.parametrize("name", CASES)
def test_rule(aicsim, name):
    run = launch(aicsim, name)
    assert "reason" not in run.kernel, run.output
    assert sorted({f"{f['severity']} {f['rule']}" for f in run.findings}) == CASES[name][1], run.output
    lines = SOURCE.splitlines()
    cited = [lines[finding["locations"][0]["line"] - 1] for finding in run.findings]
    assert all(any(part in line for part in CASES[name][0].splitlines()) for line in cited), run.output


@pytest.mark.parametrize("offset, moves", [(2048 - 127, True), (1 << 19, False)])
def test_a_small_overrun_still_moves_its_data(aicsim, offset, moves):
    body = f"Gm end(gm + {offset}, Dims(2, 64)); {FILL} TLOAD(a, end); ALL; TSTORE(in, a); }}"
    gm = np.arange(2048, dtype=np.float32)
    run = aicsim.run(PREAMBLE + body, args={"gm": gm}, save=["gm"])
    assert run.rules() == ["out-of-bounds"], run.output
    assert list(run.saved["gm"][:128]) == ([*gm[offset:], 0] if moves else [1] * 128)


def test_a5_orders_its_vector_pipe(aicsim):
    assert launch(aicsim, "short vector chain", "--arch", "a5").findings == []


def test_a_race_names_both_accesses_and_a_free_id(aicsim):
    (race,) = launch(aicsim, "vector barrier orders no load").findings
    assert race["message"] == "`TABS` may read `a` before `TLOAD` has written it"
    labels = [place["label"] for place in race["locations"]]
    assert labels == ["V reads UB [0x0, 0x200)", "MTE2 writes UB [0x0, 0x200)"]
    assert "from MTE2 to V; EVENT_ID0 is free" in race["fix"]


def test_cores_that_repeat_one_store_are_told_so(aicsim):
    (race,) = launch(aicsim, "two cores store one tile").findings
    assert "let only one run it" in race["fix"]


def test_a_ninth_event_shows_where_the_others_are_held(aicsim):
    (overflow,) = launch(aicsim, "nine live events").findings
    assert overflow["locations"][1]["label"] == "holds id 0, 1, 2, 3, 4, 5, 6, 7"


def test_a_deadlock_shows_its_cycle(aicsim):
    run = launch(aicsim, "waits in a cycle")
    assert "V of AIV0 -> MTE2 of AIV0 -> V of AIV0" in run.output


def test_a_poll_that_nobody_answers_needs_a_peer(aicsim):
    run = aicsim.run(PREAMBLE + "do FLUSH(signal); while (*signal != 7); }")
    assert run.status == 2 and "needs a peer device" in run.kernel["reason"]


@pytest.mark.parametrize("drain, rules", [("", ["unfinished-store"]), ("SYNC(MTE3, S);", [])])
def test_simpler_does_not_drain_stores(aicsim, drain, rules):
    declarations = PREAMBLE[: PREAMBLE.index('extern "C"')]
    body = """
#include "tensor.h"
extern "C" __aicore__ void kernel_entry(__gm__ int64_t* args) {
    __gm__ ChipTensor* tensor = reinterpret_cast<__gm__ ChipTensor*>(args[0]);
    Gm out(reinterpret_cast<__gm__ float*>(tensor->buffer.addr), Dims(2, 64));
    Vec a(2, 64);
    TASSIGN(a, 0); TEXPANDS(a, 1.0f); SYNC(V, MTE3); TSTORE(out, a);
"""
    run = aicsim.run(declarations + body + drain + "}")
    assert (run.status, run.rules()) == (len(rules), rules), run.output
