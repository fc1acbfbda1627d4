"""--advise, --values off, the explanation and `aicsim compare`."""

import json
import re
from pathlib import Path

import pytest

TUNING = Path(__file__).resolve().parents[2] / "examples" / "tuning"
NAIVE = TUNING / "gate.cpp"

PRELUDE = """
#include <pto/pto-inst.hpp>
using namespace pto;
template <class T> using Row = Tile<TileType::Vec, T, 1, 2048>;
template <class T> using Span = GlobalTensor<T, Shape<1, 1, 1, 1, 2048>, pto::Stride<1, 1, 1, 2048, 1>>;
template <pipe_t kFrom, pipe_t kTo> AICORE void order(event_t id = EVENT_ID0) {
    set_flag(kFrom, kTo, id);
    wait_flag(kFrom, kTo, id);
}
"""


def cycles(run):
    return run.kernel["timing"]["cycles"]


def advice(run):
    return [finding for finding in run.findings if finding["rule"] == "redundant-sync"]


def follow(lines, finding):
    for location in finding["locations"]:
        lines[location["line"] - 1] = finding["fix"].partition("replace it with: ")[2]


def test_each_step_of_advice_saves_what_it_says_and_stays_clean(aicsim):
    run = aicsim.run(NAIVE, "--advise")
    assert run.status == 0 and not advice(aicsim.run(NAIVE))
    lines, before = NAIVE.read_text().split("\n"), cycles(run)
    for finding in advice(run):
        follow(lines, finding)
        edited = aicsim.run("\n".join(lines))
        assert edited.findings == []
        assert before - cycles(edited) == finding["cycles_saved"]
        before = cycles(edited)
    assert before < 0.7 * cycles(run)
    # Long vector instructions are known to work without their barriers, but nothing promises it.
    assert sum("pipe_barrier(PIPE_V)" in line for line in lines) >= 2


def test_double_buffering_comes_near_the_floor_that_the_hint_names(aicsim):
    floor = int(re.search(r"at best (\d+) cycles", aicsim.run(NAIVE).kernel["explanation"]["hints"][0])[1])
    tuned = aicsim.run(TUNING / "gate_tuned.cpp")
    assert tuned.findings == [] and floor <= cycles(tuned) <= 1.1 * floor


@pytest.mark.parametrize("blocks, said, error", [(1, "more blocks", 0.1), (48, "fewer blocks", 0.15)])
def test_the_number_of_blocks_that_the_hint_names_takes_what_it_says(aicsim, blocks, said, error):
    tuned = TUNING / "gate_tuned.cpp"
    before = aicsim.run(tuned, "--blocks", blocks)
    (hint,) = before.kernel["explanation"]["hints"]
    best, estimate = map(int, re.search(said + r"\. (\d+) would take about (\d+) cycles", hint).groups())
    after = cycles(aicsim.run(tuned, "--blocks", best))
    assert after == pytest.approx(estimate, rel=error) and after < 0.9 * cycles(before)


TWICE_ORDERED = (
    PRELUDE
    + """
extern "C" __global__ AICORE void twice(__gm__ float* x, __gm__ int* ready, int signals) {
    Row<float> a;
    TASSIGN(a, 0);
    Span<float> span(x);
    TLOAD(a, span);
    order<PIPE_MTE2, PIPE_V>();           // first
    order<PIPE_MTE2, PIPE_V>(EVENT_ID1);  // second
    TEXP(a, a);
    order<PIPE_V, PIPE_MTE3>();
    TSTORE(span, a);
    pipe_barrier(PIPE_ALL);               // last
    if (signals) *ready = 1;
}
"""
)


@pytest.mark.parametrize("signals, marks", [(0, ["last", "first"]), (1, ["first"])])
def test_advice_keeps_one_of_two_equals_and_what_guards_a_signal(aicsim, signals, marks):
    run = aicsim.run(TWICE_ORDERED, "--advise", args={"signals": signals})
    lines = TWICE_ORDERED.split("\n")
    cited = [lines[at["line"] - 1] for finding in advice(run) for at in finding["locations"]]
    assert [line.partition("// ")[2] for line in cited] == marks


TASK = (
    PRELUDE
    + """
extern "C" __aicore__ void kernel_entry(__gm__ int64_t* args) {
    Row<float> a;
    TASSIGN(a, 0);
    TEXPANDS(a, 1.0f);
    order<PIPE_V, PIPE_MTE3>();
    for (int i = 0; i < 64; ++i) {
        Span<float> span(reinterpret_cast<__gm__ float*>(args[0]) + 2048 * i);
        TSTORE(span, a);
    }
    pipe_barrier(PIPE_ALL);
}
"""
)


def test_a_task_is_told_neither_to_narrow_its_last_barrier_nor_to_take_more_cores(aicsim):
    run = aicsim.run(TASK, "--advise")
    assert run.status == 0 and run.findings == [] and run.kernel["explanation"]["hints"] == []


def test_a_stall_inside_a_wrapper_is_cited_at_its_caller(aicsim):
    lines = TWICE_ORDERED.split("\n")
    stalls = aicsim.run(TWICE_ORDERED, args={"signals": 0}).kernel["explanation"]["stalls"]
    (stall,) = (each for each in stalls if each["pipe"] == "MTE3")
    assert lines[stall["line"] - 1] == lines[stall["signal_line"] - 1] == "    order<PIPE_V, PIPE_MTE3>();"


STEERED = (
    PRELUDE
    + """
extern "C" __global__ AICORE void steered(__gm__ float* x, __gm__ int* counts, int which) {
    Row<float> a;
    Row<int> n;
    TASSIGN(a, 0);
    TASSIGN(n, 8192);
    Span<float> values(x);
    Span<int> numbers(counts);
    TLOAD(a, values);
    TLOAD(n, numbers);
    pipe_barrier(PIPE_ALL);
    TSTORE(values, a);
    pipe_barrier(PIPE_ALL);
    if (which == 1) a.SetValue(3, 2);
    const int trips = which == 0 ? n.GetValue(3) : which == 3 ? x[3] : a.GetValue(3);
    pipe_barrier(PIPE_ALL);
    for (int i = 0; i < trips % 8; ++i) TEXP(a, a);
    TSTORE(values, a);
}
"""
)


@pytest.mark.parametrize("which", [0, 1])
def test_values_off_changes_neither_findings_nor_cycles(aicsim, which):
    args = {"which": which, "counts.fill": 5}
    with_values = aicsim.run(STEERED, "--witnesses", "off", args=args)
    assert with_values.rules() == ["race"]
    assert aicsim.run(STEERED, "--values", "off", args=args).report == with_values.report


@pytest.mark.parametrize("which", [2, 3])
def test_values_off_refuses_to_branch_on_what_it_skipped(aicsim, which):
    run = aicsim.run(STEERED, "--values", "off", args={"which": which})
    assert run.status == 2 and "--values on" in run.kernel["reason"]
    assert "const int trips" in run.kernel["obstacle"]["location"]["text"]


READS_A_FLOAT = (
    PRELUDE
    + """
extern "C" __global__ AICORE void scaled(__gm__ float* x) {
    Row<float> a, b;
    Tile<TileType::Vec, float, 1, 8> small;
    Tile<TileType::Vec, int, 1, 8> whole;
    TASSIGN(a, 0);
    TASSIGN(b, 8192);
    TASSIGN(small, 16384);
    TASSIGN(whole, 16416);
    Span<float> values(x);
    TLOAD(a, values);
    pipe_barrier(PIPE_ALL);
    const float f = a.GetValue(3);
    %s;
    pipe_barrier(PIPE_ALL);
    TSTORE(values, a);
}
"""
)


@pytest.mark.parametrize(
    "use",
    [
        "TMULS(a, a, 1 / (f + 2))",
        "a.SetValue(0, static_cast<half>(f) + a.GetValue(1))",
        "TGATHER<Row<float>, Row<float>, MaskPattern::P0101>(a, b); pipe_barrier(PIPE_V); TEXPANDS(a, f)",
    ],
)
def test_values_off_takes_a_float_that_steers_nothing(aicsim, use):
    with_values = aicsim.run(READS_A_FLOAT % use)
    assert with_values.status == 0
    assert aicsim.run(READS_A_FLOAT % use, "--values", "off").report == with_values.report


@pytest.mark.parametrize(
    "use",
    [
        "if (f == 0.4375f) TEXP(a, a)",
        "if (f > 3 && f < 4) TEXP(a, a)",
        "if (static_cast<half>(f) < half(0)) TEXP(a, a)",
        "a.SetValue(static_cast<int>(f) & 63, 1)",
        "if (static_cast<int>(f) == 5) TEXP(a, a)",
        "if (__builtin_bit_cast(int, f) < 0) TEXP(a, a)",
        "if (__builtin_bit_cast(int, f) & 0x40000000) TEXP(a, a)",
        "TEXPANDS(small, f); pipe_barrier(PIPE_V); TCVT(whole, small, RoundMode::CAST_RINT);"
        "pipe_barrier(PIPE_ALL); if (whole.GetValue(0) == 5) TEXP(a, a)",
    ],
)
def test_values_off_refuses_a_float_that_may_steer(aicsim, use):
    run = aicsim.run(READS_A_FLOAT % use, "--values", "off")
    assert run.status == 2 and "--values on" in run.kernel["reason"]


def test_values_off_refuses_to_save(aicsim):
    run = aicsim.run(STEERED, "--values", "off", save=["x"])
    assert run.status == 2 and "--save needs --values on" in run.output and not run.saved


def test_the_explanation_names_the_bound_and_counts_the_traffic(aicsim):
    run = aicsim.run(NAIVE)
    explanation = run.kernel["explanation"]
    assert explanation["verdict"].startswith("Bound by waiting") and "Bound by waiting" in run.output
    assert (explanation["bound"]["core"], explanation["bound"]["pipe"]) == ("AIV", "MTE2")
    assert explanation["rates"]["gm_bytes"] == 4 * 256 * 8192
    assert explanation["memories"] == [{"memory": "UB", "peak": 5 * 8192, "capacity": 192 * 1024}]
    stalled = run.kernel["timing"]["cores"][0]["pipes"]["S"]["stalled"]
    assert sum(stall["cycles"] for stall in explanation["stalls"]) == stalled


def test_the_text_leads_with_the_stalls_on_the_critical_path(aicsim):
    matmul = aicsim.root / "tools/calibration/kernels/matmul.cpp"
    run = aicsim.run(matmul, "--core", "cube", "--values", "off")
    stalls = [stall for stall in run.kernel["explanation"]["stalls"] if stall["cycles"] > cycles(run) / 100]
    critical = [stall for stall in stalls if stall.get("critical")]
    assert 0 < len(critical) < len(stalls) and "full-queue" not in {stall["cause"] for stall in critical}
    first, rest = run.output.partition("\nstalls on the critical path\n")[2].split("\n\n", 1)
    assert [int(line.split()[0].replace(",", "")) for line in first.splitlines()] == [
        s["cycles"] for s in critical[:5]
    ]
    assert rest.startswith("other stalls") and "\ncritical path\n" in rest


def test_the_text_folds_advice_that_saves_little(aicsim):
    run = aicsim.run(aicsim.root / "examples/debug/rms_norm.cpp", "--advise", args={"rows": 8})
    slight = [f for f in run.findings if f["cycles_saved"] < cycles(run) / 200]
    assert slight and run.output.count("note[redundant-sync]") == len(run.findings) - len(slight) + 1
    assert all(f"rms_norm.cpp:{f['locations'][0]['line']}: {f['fix'][:12]}" in run.output for f in slight)


def report(aicsim, name, kernels):
    def kernel(file, time):
        if time is None:
            return {"file": file, "findings": [], "obstacle": {"reason": "does not compile"}}
        core = {"name": "AIV0", "pipes": {"V": {"busy": time // 2}}}
        return {"file": file, "findings": [], "timing": {"cycles": time, "cores": [core]}}

    return aicsim.write(
        name, json.dumps({"schema": 1, "kernels": [kernel(*each) for each in kernels.items()]})
    )


@pytest.mark.parametrize(
    "after, limit, status, said",
    [
        ({"new/a.cpp": 1050, "new/b.cpp": 1000}, "5", 0, "+5.0%"),
        ({"new/a.cpp": 1051, "new/b.cpp": 1000}, "5", 1, "1 past the limit"),
        ({"new/b.cpp": 2000, "new/a.cpp": 9000}, None, 0, "AIV V busy"),
        ({"new/a.cpp": 1000, "new/c.cpp": 9000}, "0", 0, "only in the new report"),
        ({"new/a.cpp": 1000, "new/b.cpp": None}, "5", 2, "does not compile"),
        ({"c.cpp": 1, "d.cpp": 1}, None, 2, "0 kernels compared"),
        ({"new/a.cpp": 1000}, "-1", 2, "percentage"),
    ],
)
def test_compare(aicsim, after, limit, status, said):
    before = report(aicsim, "old.json", {"old/a.cpp": 1000, "old/b.cpp": 2000})
    run = aicsim(
        "compare", before, report(aicsim, "new.json", after), *[f"--max-slowdown={limit}"] * bool(limit)
    )
    assert run.status == status and said in run.output
