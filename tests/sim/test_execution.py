"""What a kernel means is told from what it does, and not from its text."""

import json
from pathlib import Path

import numpy as np
import pytest
from oracle.judge import Judge, read_dump

FOLDER = Path(__file__).parent.parent / "kernels/execution"
PREAMBLE = """#include <cstring>
#include <pto/pto-inst.hpp>
using namespace pto;
using Row = Tile<TileType::Vec, int32_t, 1, 8>;
using Gm = GlobalTensor<int32_t, Shape<1, 1, 1, 1, 8>, Stride<8, 8, 8, 8, 1>>;
#define ALL pipe_barrier(PIPE_ALL)
#define FLUSH(p) dcci((__gm__ void*)(p), cache_line_t::SINGLE_CACHE_LINE)
extern "C" __global__ AICORE void k(__gm__ int32_t* gm) {
    Row a, b; TASSIGN(a, 0); TASSIGN(b, 64); Gm flag(gm), data(gm + 1024);
    volatile __gm__ int32_t* word = gm + 64;
"""


def launch(aicsim, body, *options):
    return aicsim.run(PREAMBLE + body + "}\n", *options, args={"gm": np.zeros(2048, np.int32)})


@pytest.mark.parametrize(
    "name, options, rules",
    [
        ("alias_named_tbuf", [], []),
        ("blocks_poll_each_other", ["--blocks", 2], ["deadlock"]),
        ("poll_in_helper", ["--blocks", 2], []),
        ("search_taken_for_poll", ["--blocks", 2], ["cross-core-race"]),
        ("slot_cast_in_helper", [], []),
        ("wide_store", [], ["stale-cache"]),
        ("wide_store", ["-DFIXED"], []),
    ],
)
@pytest.mark.parametrize("compiler", ["g++", "clang++"])
def test_samples(aicsim, name, options, rules, compiler):
    run = aicsim.run(FOLDER / f"{name}.cpp", *options, env={"CXX": compiler})
    assert (run.status, run.rules()) == (len(rules), rules), run.output


def test_check_sees_a_full_queue(aicsim):
    assert aicsim.run(FOLDER / "full_queue.cpp", command="check").rules("warning") == ["deadlock"]


@pytest.mark.parametrize("writer", [0, 1])
@pytest.mark.parametrize(
    "loop, rules",
    [
        ("do { TLOAD(a, flag); ALL; } while (a.GetValue(0) != 5);", []),
        ("do { TLOAD(a, flag); ALL; TADDS(b, a, 1); ALL; } while (b.GetValue(0) != 6);", []),
        (
            "for (int i = 0; i < 2; ++i) { TLOAD(a, flag); ALL; b.SetValue(0, a.GetValue(0)); ALL; }",
            ["cross-core-race"],
        ),
        (
            "for (int i = 0; i < 9; ++i) { TLOAD(a, flag); ALL; b.SetValue(0, a.GetValue(0)); ALL; }",
            ["cross-core-race"],
        ),
        ("TLOAD(a, flag); ALL; if (a.GetValue(0) != 5) return;", ["cross-core-race"]),
    ],
)
def test_only_a_loop_that_waits_for_the_write_is_a_poll(aicsim, writer, loop, rules):
    write = "TEXPANDS(a, 5); ALL; TSTORE(data, a); ALL; TSTORE(flag, a); return;"
    run = launch(
        aicsim, f"if (get_block_idx() == {writer}) {{ {write} }}\n{loop}\nALL; TLOAD(b, data);", "--blocks", 2
    )
    assert run.rules() == rules, run.output


def test_blocks_that_each_wait_for_their_own_signal_need_a_peer(aicsim):
    body = "word += 16 * get_block_idx(); do FLUSH(word); while (*word != 7); *word = 0; FLUSH(word);"
    run = launch(aicsim, body, "--blocks", 2)
    assert (run.status, run.kernel["obstacle"]["cause"]) == (2, "needs-peer"), run.output


@pytest.mark.parametrize("compiler", ["g++", "clang++"])
@pytest.mark.parametrize(
    "body, rule",
    [
        ('char text[] = "abc"; strcpy((char*)gm, text); ALL; TLOAD(a, flag);', "stale-cache"),
        ("TEXPANDS(a, 1); ALL; TSTORE(flag, a); size_t n = 8; a.SetValue(0, memcmp(gm, gm + 8, n));", "race"),
    ],
)
def test_the_c_library_is_seen(aicsim, body, rule, compiler):
    assert rule in aicsim.run(PREAMBLE + body + "}", env={"CXX": compiler}).rules()


def test_unmodelled_code_stops_only_the_kernel_that_reaches_it(aicsim):
    other = 'extern "C" __global__ AICORE void registers() {\n__VEC_SCOPE__ { vadd(v0, v1, v2, mask); }\n}\n'
    run = aicsim.run(PREAMBLE + "TEXPANDS(a, 1); }\n" + other, "--arch", "a5", command="check")
    plain, refused = run.report["kernels"]
    assert (plain["verdict"], refused["obstacle"]["cause"]) == ("clean", "unsupported")
    assert refused["obstacle"]["location"]["line"] == PREAMBLE.count("\n") + 3


def test_compile_commands_give_folders_macros_and_the_target(aicsim):
    aicsim.write("far/away/size.h", "#define SIZE 1\n")
    aicsim.write("other/size.h", "#error not this one\n")
    kernel = aicsim.write("src/k.cpp", '#include "size.h"\n' + PREAMBLE + "TEXPANDS(a, SIZE + MORE); }")
    command = "bisheng -xcce --cce-aicore-arch=dav-c310-vec -I ../far/away -DMORE=2 -c ../src/k.cpp"
    entry = {"directory": str(aicsim.folder / "build"), "file": "../src/k.cpp", "command": command}
    database = aicsim.write("build/compile_commands.json", json.dumps([entry]))
    run = aicsim.run(kernel)
    assert (run.status, run.kernel["arch"]) == (0, "a5"), run.output
    database.write_text("[{")
    run = aicsim.run(kernel)
    assert run.status == 2 and "compile_commands.json" in run.output


POLL = """if (get_block_idx() == 0) {
    TEXPANDS(a, 5); ALL;
    TSTORE(data, a); %s
    *word = 1; FLUSH(word); dsb(DSB_DDR);
} else {
    do FLUSH(word); while (*word != 1);
    TLOAD(b, data);
}"""
LOCK = """get_buf(PIPE_MTE2, 0, 0);
TLOAD(a, data); rls_buf(PIPE_MTE2, 0, 0); get_buf(PIPE_V, %(id)d, 0);
TADDS(b, a, 1); rls_buf(PIPE_V, %(id)d, 0);"""
UNIT_FLAGS = """TileLeft<half, 16, 16> left; TileRight<half, 16, 16> right; TileAcc<float, 16, 16> sums;
TASSIGN(left, 0); TASSIGN(right, 0); TASSIGN(sums, 0);
GlobalTensor<float, Shape<1, 1, 1, 16, 16>, Stride<256, 256, 256, 16, 1>> out((__gm__ float*)gm);
TMATMUL%s(sums, left, right);
TSTORE%s(out, sums);"""


@pytest.mark.parametrize(
    "body, arch, options, count",
    [
        (POLL % "ALL;", "a2a3", ["--blocks", 2, "--core", "vector"], 0),
        (POLL % "", "a2a3", ["--blocks", 2, "--core", "vector"], 1),
        (LOCK % {"id": 0}, "a5", [], 0),
        (LOCK % {"id": 1}, "a5", [], 1),
        (UNIT_FLAGS % ("<AccPhase::Final>", "<STPhase::Final>"), "a2a3", ["--core", "cube"], 0),
        (UNIT_FLAGS % ("", ""), "a2a3", ["--core", "cube"], 1),
    ],
)
def test_the_oracle_agrees_on_polls_locks_and_unit_flags(aicsim, body, arch, options, count):
    run = launch(aicsim, body, "--arch", arch, "--dump", "dump.jsonl", *options)
    races = {
        (finding["rule"], frozenset(at["line"] for at in finding["locations"])): finding["severity"]
        for finding in run.findings
        if "race" in finding["rule"]
    }
    assert races == Judge(*read_dump(aicsim.folder / "dump.jsonl"), arch).races
    assert len(races) == count, run.output
