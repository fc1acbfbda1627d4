"""`aicsim check`: what exploration finds, how it weighs it, and how a tree is worked through."""

import json
import shlex
import shutil

import pytest
from snippets import PRELUDE, line_of, lines_of

# Each entry is one kind of fault that the first invented inputs miss or would misjudge.
FAULTS = PRELUDE + """
#define ROWS Row a, b; TASSIGN(a, 0); TASSIGN(b, 256); RowGm gm(x)
#define PASS(from, to) set_flag(from, to, EVENT_ID0); wait_flag(from, to, EVENT_ID0)

__global__ AICORE void length_in_gm(__gm__ float* x, __gm__ int32_t* bounds) {
    ROWS;
    TLOAD(a, gm);
    for (int i = 0; i < (bounds[3] * 4 + 100) / 64 - 1 + bounds[4]; ++i) { PASS(PIPE_MTE2, PIPE_V); }
    TMULS(b, a, 2.0f);  // zero trips
}

__global__ AICORE void one_value(__gm__ float* x, int32_t unused, int32_t n) {
    ROWS;
    TLOAD(a, gm);
    if (n * 3 + 5 != 23336) { PASS(PIPE_MTE2, PIPE_V); }
    TMULS(b, a, 2.0f);
}

__global__ AICORE void long_loop(__gm__ float* x, int32_t n) {
    ROWS;
    TLOAD(a, gm);
    int trips = 0;
    for (int i = 0; i < n; i += 4096) ++trips;
    const int late[] = {0, 1};
    for (int i = 0; i < late[trips >> 4 & 1 | trips >> 5 & 1]; ++i) set_flag(PIPE_V, PIPE_MTE3, EVENT_ID1);
}

__global__ AICORE void odd_offset(__gm__ float* x, int32_t n) {
    ROWS;
    TASSIGN(a, n % 64 * 4);
    TEXPANDS(a, 1.0f);
}

__global__ AICORE void second_trip(__gm__ float* x, int32_t n) {
    ROWS;
    for (int i = 0; i < n; ++i) {
        TASSIGN(a, i % 2 * 4);
        TEXPANDS(a, 1.0f);
        pipe_barrier(PIPE_V);
    }
}

__global__ AICORE void scatter(__gm__ float* x, __gm__ int32_t* rows) {
    ROWS;
    TEXPANDS(a, 1.0f);
    PASS(PIPE_V, PIPE_MTE3);
    for (int i = 0; i < 24; ++i) {
        RowGm row(x + 64 * rows[i]);
        TSTORE(row, a);
    }
}

__global__ AICORE void endless(__gm__ float* x, int32_t n) {
    ROWS;
    for (int64_t i = 0; i != n;) i += 2;
    TLOAD(a, gm);
}

enum class Drain { All = 0, Vector = 1, Unused = 2 };

static AICORE void drain(Drain how) {
    switch (how) {
        case Drain::Unused:
            pipe_barrier(PIPE_MTE2);
            break;
        case Drain::Vector:
            pipe_barrier(PIPE_V);  // nor this
            break;
        default:
            pipe_barrier(PIPE_ALL);
    }
}

__global__ AICORE void rare_paths(__gm__ float* x, __gm__ float* bias, int32_t n, int32_t m) {
    ROWS;
    if ((n < m ? n : m) / 2000 % 3 == 2) pipe_barrier(PIPE_V);
    for (const uint64_t start = get_sys_cnt(); get_sys_cnt() - start < 1000000000;) {}
    if (n % 128 == 127) TLOAD(a, gm);
    if (n < 0) TEXPANDS(b, 1.0f);
    if (bias == nullptr) pipe_barrier(PIPE_V);
    if (get_block_idx() == 1) pipe_barrier(PIPE_MTE2);
    if (n != n * 1 + 0 * get_block_num() || get_subblockid() > 5) pipe_barrier(PIPE_MTE3);  // never
    drain(get_subblockid() > 5 ? Drain::Vector : Drain::All);
}
"""

PLAIN = PRELUDE + """#include "size.h"
__global__ AICORE void plain(__gm__ float* x, int32_t n) {
    Row a;
    TASSIGN(a, OFFSET);
    TEXPANDS(a, 1.0f);
}
"""

HALF = PRELUDE + """
__global__ AICORE void {name}(__gm__ int32_t* x) {{
    {body}
}}
"""


def check(aicsim, *words, env=None):
    report = aicsim.folder / "report.json"
    run = aicsim("check", *words, "--json", report, env=env)
    run.report = json.loads(report.read_text())
    return run


def outline(kernel):
    return [(finding["rule"], finding["severity"]) for finding in kernel["findings"]]


def check_entry(aicsim, entry, *options):
    return aicsim.run(FAULTS, "--entry", entry, *options, command="check")


def write_launch_file(aicsim, *sections, **others):
    aicsim.write("aicsim.json", json.dumps({"version": 1, "kernels": sections, **others}))


@pytest.mark.parametrize(
    "entry, rule, severity, options",
    [
        ("length_in_gm", "race", "error", ["--arg", "bounds.fill=0"]),
        ("one_value", "race", "error", ["--arg", "n=7777"]),
        ("long_loop", "event-leak", "error", ["--arg", "n=61441"]),
        ("odd_offset", "ub-misaligned", "warning", ["--arg", "n=1"]),
        ("second_trip", "ub-misaligned", "error", []),
        ("scatter", "race", "warning", []),
    ],
)
def test_a_fault_is_found_weighed_and_reproduced(aicsim, entry, rule, severity, options):
    run = check_entry(aicsim, entry)
    assert outline(run.kernel) == [(rule, severity)], run.output
    assert run.status == (severity == "error")
    words = shlex.split(run.findings[0]["command"])
    assert words == ["aicsim", "run", str(aicsim.folder / "kernel.cpp"), "--entry", entry, *options]
    again = aicsim.run(FAULTS, *words[3:])
    assert [(f["rule"], lines_of(f)) for f in again.findings] == [(rule, lines_of(run.findings[0]))]


def test_run_blames_only_what_it_invented(aicsim):
    assert outline(aicsim.run(FAULTS, "--entry", "scatter").kernel) == [("race", "warning")]
    given = aicsim.run(FAULTS, "--entry", "scatter", args={"rows.fill": 1})
    assert outline(given.kernel) == [("race", "error")]


def test_an_endless_launch_is_a_warning(aicsim):
    run = check_entry(aicsim, "endless", "--budget", 12)
    assert (run.status, outline(run.kernel)) == (0, [("failed-launch", "warning")])
    assert run.findings[0]["args"] == {"n": 1}


def test_rare_paths_are_reached_and_the_rest_is_listed(aicsim):
    run = check_entry(aicsim, "rare_paths")
    unreached = [line_of(FAULTS, "// nor this"), line_of(FAULTS, "// never")]
    assert (run.status, list(run.kernel["coverage"]["unreached_lines"].values())) == (0, [unreached])


def test_a_given_argument_is_held(aicsim):
    assert check_entry(aicsim, "one_value", "--arg", "n=3").findings == []
    assert outline(check_entry(aicsim, "odd_offset", "--arg", "n=3").kernel) == [("ub-misaligned", "error")]


@pytest.mark.parametrize(
    "entry, args, expected",
    [
        ("odd_offset", {"n": {"min": 8, "max": 800, "step": 8}}, []),
        ("odd_offset", {"n": {"min": 8, "max": 9}}, [("ub-misaligned", "error")]),
        ("one_value", {"n": {"min": 0, "max": 7776}, "absent?": 1}, []),
        ("length_in_gm", {"bounds": {"min": 1, "max": 100}}, []),
    ],
)
def test_declared_ranges(aicsim, entry, args, expected):
    write_launch_file(aicsim, {"files": "*.cpp", "entry": entry, "args": args})
    run = aicsim.run(FAULTS, command="check")
    assert [outline(kernel) for kernel in run.report["kernels"]] == [expected], run.output
    assert "obstacle" not in run.kernel


@pytest.mark.skipif(not shutil.which("clang++"), reason="needs a second compiler")
def test_both_compilers_give_the_same_report(aicsim):
    aicsim.write("kernel.cpp", FAULTS)
    reports = [check(aicsim, "kernel.cpp", env={"CXX": compiler}).report for compiler in ("g++", "clang++")]
    assert len(reports[0]["kernels"]) == FAULTS.count("__global__")
    assert reports[0] == reports[1]


@pytest.fixture
def tree(aicsim):
    aicsim.write("src/a5/plain.cpp", PLAIN)
    aicsim.write("src/a5/size.h", "#define OFFSET 0\n")
    aicsim.write("src/host.cpp", "#define __global__\n__global__ void elsewhere();\nint main() {}\n")
    aicsim.write("src/vendor/broken.cpp", "__global__ void broken() { nonsense }\n")
    signal = "ffts_cross_core_sync(PIPE_FIX, 1 | 2 << 4);"
    aicsim.write("src/aic/pair_aic.cpp", HALF.format(name="pair_aic", body=signal))
    aicsim.write("src/aiv/pair_aiv.cpp", HALF.format(name="pair_aiv", body="wait_flag_dev(0); int y = x[0];"))
    write_launch_file(aicsim, exclude=["vendor"])
    return aicsim


def test_a_tree_is_sorted_out(tree):
    run = check(tree, "src", "src/a5/plain.cpp")
    assert run.status == 0, run.output
    assert [(kernel["file"], kernel["arch"], kernel["core"]) for kernel in run.report["kernels"]] == [
        ("src/a5/plain.cpp", "a5", "vector"),
        ("src/aic/pair_aic.cpp", "a2a3", "mixed"),
    ]


def test_a_named_file_must_be_a_kernel(tree):
    tree.write("main.cpp", "int main() {}\n")
    run = check(tree, "main.cpp", "absent")
    assert run.status == 2 and [kernel["verdict"] for kernel in run.report["kernels"]] == ["incomplete"] * 2


def test_shards_and_jobs_do_not_change_the_report(tree):
    tree("check", "src", "--jobs", 1, "--json", "whole.json")
    for shard in range(1, 6):
        tree("check", "src", "--jobs", 3, "--shard", f"{shard}/5", "--json", f"{shard}.json")
    tree("merge", *(f"{shard}.json" for shard in (4, 2, 5, 1, 3)), "--json", "merged.json")
    assert (tree.folder / "merged.json").read_bytes() == (tree.folder / "whole.json").read_bytes()


def test_a_cached_result_follows_headers_and_settings(tree):
    assert check(tree, "src/a5").status == 0
    tree.write("src/a5/size.h", "#define OFFSET n % 128\n")
    assert outline(check(tree, "src/a5").kernel) == [("ub-misaligned", "warning")]
    for step, status in ((32, 0), (16, 1)):
        declared = {"n": {"min": 0, "max": 64, "step": step}}
        write_launch_file(tree, {"files": "src/**/p*.cpp", "args": declared})
        assert check(tree, "src/a5").status == status


def test_the_command_line_overrides_later_sections_which_override_earlier_ones(tree):
    earlier = {"files": "src", "arch": "a2a3", "blocks": 2, "args": {"n": 1}}
    write_launch_file(tree, earlier, {"files": "plain.*", "blocks": [3, 4]})
    kernel = tree.run(tree.folder / "src/a5/plain.cpp", args={"n": 5}).kernel
    assert (kernel["arch"], kernel["blocks"], kernel["args"]) == ("a2a3", 3, {"n": 5})
    assert "aicsim.json" in kernel["arch_reason"]


@pytest.mark.parametrize(
    "text, message",
    [
        ('{"version": 1,\n "kernels": [}', "line 2, column 14"),
        ("{}", "`version` is missing"),
        ('{"version": 2}', "version: this aicsim reads version 1, not 2"),
        ('{"version": 1, "version": 1}', '"version" stands twice'),
        ('{"version": 1, "kernels": [{"files": "*", "block": 2}]}', "kernels[0]: unknown key `block`"),
        ('{"version": 1, "kernels": [{"files": "*", "blocks": [1, "2"]}]}', "kernels[0].blocks[1]: expected"),
        ('{"version": 1, "kernels": [{"files": "*", "arch": "a9"}]}', "kernels[0].arch: `a9`"),
        ('{"version": 1, "kernels": [{"files": "src/plane.cpp"}]}', "kernels[0].files: there is no file"),
        ('{"version": 1, "kernels": {"files": "*", "args": {"n": {"min": 2, "max": 1}}}}', "args.n.max"),
    ],
)
def test_a_mistake_in_the_launch_file_is_named_with_its_place(tree, text, message):
    tree.write("aicsim.json", text)
    run = tree("check", "src")
    assert run.status == 2 and "aicsim.json: " in run.output and message in run.output


def test_an_argument_that_the_kernel_lacks_points_to_the_launch_file(tree):
    write_launch_file(tree, {"files": "plain.cpp", "args": {"m": {"min": 1, "max": 2}}})
    run = check(tree, "src/a5")
    assert run.status == 2
    assert "unknown argument `m`" in run.kernel["reason"] and "in aicsim.json" in run.kernel["reason"]


def test_an_invented_pitch_that_makes_rows_overlap_is_no_error(aicsim):
    source = """
#include <pto/pto-inst.hpp>
using namespace pto;
extern "C" __global__ AICORE void rows(__gm__ float* out, int32_t pitch) {
    Tile<TileType::Vec, float, 1, 128> row;
    TASSIGN(row, 0);
    TEXPANDS(row, 0.0f);
    pipe_barrier(PIPE_ALL);
    GlobalTensor<float, Shape<1, 1, 1, 1, 128>, Stride<1, 1, 1, 128, 1>> mine(out + get_block_idx() * pitch);
    TSTORE(mine, row);
}
"""
    invented = aicsim.run(source, "--blocks", 2)
    assert (invented.rules("error"), invented.rules("warning")) == ([], ["cross-core-race"])
    assert aicsim.run(source, "--blocks", 2, args={"pitch": 16}).rules() == ["cross-core-race"]
