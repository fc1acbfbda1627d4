"""Long loops, whose calls are replayed and whose accesses are kept as trails, give what short ones would."""

import numpy as np
import pytest

PREAMBLE = """\
#include <pto/pto-inst.hpp>
using namespace pto;
using Row = Tile<TileType::Vec, float, 1, 64, BLayout::RowMajor, 1, -1>;
using Dims = Shape<1, 1, 1, 1, -1>;
using Gm = GlobalTensor<float, Dims, Stride<1, 1, 1, 64, 1>>;
#define ALL pipe_barrier(PIPE_ALL)
extern "C" __global__ AICORE void loop(__gm__ float* out, __gm__ float* in, int32_t pick) {
    Row x(64), y(64);
    TASSIGN(x, 0); TASSIGN(y, 256);
"""
ROWS = 200


def run(aicsim, body, pick=0, *options):
    rows = np.arange(ROWS * 64, dtype=np.float32).reshape(ROWS, 64)
    args = {"out": np.ones_like(rows), "in": rows, "pick": pick}
    return rows, aicsim.run(PREAMBLE + body + "}\n", *options, args=args, save=["out"])


def test_a_call_follows_its_operands_and_the_registers(aicsim):
    rows, result = run(
        aicsim,
        """for (int i = 0; i < 200; ++i) {
            Row part(i % 7 == 0 ? 32 : 64);
            TASSIGN(part, 0);
            Gm from(in + (199 - i) * 64, Dims(64)), to(out + i * 64, Dims(part.GetValidCol()));
            TLOAD(x, from); ALL;
            TMULS(x, x, i < 150 ? 2.0f : 3.0f); ALL;
            if (i == 100) { set_atomic_f32(); set_atomic_add(); }
            if (i == 180) set_atomic_none();
            TSTORE(to, part); ALL;
        }""",
    )
    expected = rows[::-1] * np.where(np.arange(ROWS) < 150, 2, 3)[:, None]
    expected[100:180] += 1
    expected[::7, 32:] = 1
    assert result.status == 0, result.output
    np.testing.assert_array_equal(result.saved["out"], expected)


def test_a_fault_counts_in_every_round_and_bounds_are_judged_in_each(aicsim):
    _, result = run(
        aicsim,
        """Row shifted(64);
        TASSIGN(shifted, 32);
        for (int i = 0; i < 203; ++i) {
            Gm from(in + i * 64, Dims(64));
            TLOAD(x, from); ALL;
            TABS(shifted, x); ALL;
        }""",
    )
    assert {f["rule"]: f["count"] for f in result.findings} == {"operand-overlap": 203, "out-of-bounds": 3}


@pytest.mark.parametrize("spoiled, count", [(150, 50), (199, 1), (200, None)])
def test_bytes_that_become_undefined_late_are_followed(aicsim, spoiled, count):
    _, result = run(
        aicsim,
        """Row unwritten(64);
        TASSIGN(unwritten, 512);
        TEXPANDS(x, 0.0f); ALL;
        for (int i = 0; i < 200; ++i) {
            if (i == pick) { TABS(x, unwritten); ALL; }
            Gm to(out + i * 64, Dims(64));
            TABS(y, x); ALL;
            TSTORE(to, y); ALL;
        }""",
        spoiled,
    )
    assert {f["rule"]: f["count"] for f in result.findings}.get("uninitialized-read") == count


def test_a_value_that_is_skipped_again_is_missed_again(aicsim):
    body = """Tile<TileType::Vec, float, 4, 64> large;
        TASSIGN(large, 0);
        for (int i = 0; i < 200; ++i) {
            TEXPANDS(large, 1.0f); ALL;
            if (i == 199 && pick) break;
            TEXPANDS(x, 2.0f); ALL;
        }
        if (x.GetValue(0) > 1) out[0] = 1;"""
    computed, skipped = (
        aicsim.run(PREAMBLE + body + "}", "--values", "off", args={"pick": p}) for p in (0, 1)
    )
    assert computed.status == 0, computed.output
    assert skipped.status == 2 and "--values off skipped" in skipped.output


def test_a_long_stream_stores_every_byte_and_no_other(aicsim):
    rows, pitch, cols = 300, 1 << 15, 1027
    source = f"""#include <pto/pto-inst.hpp>
        using namespace pto;
        extern "C" __global__ AICORE void stream(__gm__ float* out) {{
            Tile<TileType::Vec, float, 1, 1032, BLayout::RowMajor, 1, {cols}> x;
            TASSIGN(x, 0);
            for (int i = 0; i < {cols}; ++i) x.SetValue(i, i + 1.0f);
            pipe_barrier(PIPE_ALL);
            using Gm = GlobalTensor<float, Shape<1, 1, 1, 1, {cols}>, Stride<1, 1, 1, {cols}, 1>>;
            for (int i = 0; i < {rows}; ++i) {{
                Gm to(out + i * {pitch} + i % 16);
                TSTORE(to, x);
            }}
        }}"""
    expected = np.zeros((rows, pitch), np.float32)
    result = aicsim.run(source, args={"out": expected}, save=["out"])
    for i in range(rows):
        expected[i, i % 16 :][:cols] = np.arange(cols) + 1
    assert result.status == 0, result.output
    assert np.array_equal(result.saved["out"], expected)


@pytest.mark.parametrize("word, races", [(150 * 150, True), (150 * 150 + 1, False)])
def test_a_race_is_found_among_thousands_of_scattered_accesses(aicsim, word, races):
    body = """if (get_block_idx() == 0) {
            for (int i = 0; i < 12000; ++i) out[32768 + (i * 2654435761u >> 17)] = 1;
            out[150 * 150] = 1;
        } else {
            for (int i = 0; i < 50000; ++i) x.SetValue(0, 0);
            x.SetValue(0, out[pick]);
        }"""
    args = {"out": np.zeros(1 << 16, np.float32), "pick": word}
    result = aicsim.run(PREAMBLE + body + "}", "--blocks", 2, args=args)
    assert result.rules() == (["cross-core-race"] if races else []), result.output


@pytest.mark.parametrize("row, races", [(118, False), (119, False), (120, True), (121, False), (198, True)])
def test_a_late_read_races_with_just_the_unordered_stores_of_a_walk(aicsim, row, races):
    _, result = run(
        aicsim,
        """TEXPANDS(x, 0.0f); ALL;
        for (int i = 0; i < 200; i += 2) {
            Gm to(out + i * 64, Dims(64));
            TSTORE(to, x);
            set_flag(PIPE_MTE3, i < 120 ? PIPE_MTE2 : PIPE_V, EVENT_ID0);
            wait_flag(PIPE_MTE3, i < 120 ? PIPE_MTE2 : PIPE_V, EVENT_ID0);
        }
        Gm from(out + pick * 64, Dims(64));
        TLOAD(y, from);""",
        row,
    )
    assert result.rules() == (["race"] if races else [])
    if races:
        assert all(f"[{row * 256:#x}, " in place["label"] for place in result.findings[0]["locations"])
