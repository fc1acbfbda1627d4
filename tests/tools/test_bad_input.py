"""Whatever cannot be judged gives exit status 2 and a message that names the cause."""

import os
import subprocess
from pathlib import Path

import numpy as np
import pytest
from snippets import PRELUDE, line_of

WAYWARD = "#include <cstdlib>\n#include <cstdio>\n" + PRELUDE + """
AICORE int descend(int depth) { volatile char room[1024]; room[0] = 1; return descend(depth + 1) + room[0]; }

__global__ AICORE void wayward(__gm__ float* data, int32_t mode, int8_t zero) {
    Row row;
    TASSIGN(row, 0);
    RowGm gm(data);
    TLOAD(row, gm);
    if (mode >= 100) TSTORE(gm, row);
    mode %= 100;
    if (mode == 1) data[0] = *reinterpret_cast<float*>(0x123400000000);
    if (mode == 2) data[0] = *reinterpret_cast<float*>(0x100);
    if (mode == 3) std::abort();
    if (mode == 4) descend(0);
    if (mode == 5) mode = 100 / (mode - 5);
    if (mode == 6) std::exit(0);
    if (mode == 7) for (int turns = 0;;) ++turns;
    if (mode == 8) for (;;) pipe_barrier(PIPE_V);
    if (mode == 9) for (int64_t i = 64;; i += 1024) data[i] = 0;
    if (mode == 10) { std::puts("spinning"); std::fflush(stdout); for (;;) {} }
}
"""

TWO_ENTRIES = PRELUDE + """
template <int N> __global__ AICORE void first(__gm__ int32_t* out) { out[0] = out[N]; }
template __global__ AICORE void first<3>(__gm__ int32_t*);
__global__ AICORE void idle(__gm__ int32_t* out) {}
"""

DIVISION_TRAPS = pytest.mark.skipif(os.uname().machine != "x86_64", reason="only x86 traps on it")


def assert_incomplete(run, *words):
    assert run.status == 2, run.output
    assert run.kernel["verdict"] == "incomplete"
    for word in words:
        assert word in run.kernel["reason"] and word in run.output


@pytest.mark.parametrize(
    "mode, cause, mark",
    [
        (1, "SIGSEGV", "0x1234"),
        (2, "on-chip address", "(0x100)"),
        (3, "SIGABRT", "abort"),
        (4, "stack overflow", "room[1024]"),
        pytest.param(5, "division by zero", "100 /", marks=DIVISION_TRAPS),
        (7, "time limit", "mode == 7"),
        (8, "time limit", "mode == 8"),
    ],
)
def test_a_crash_or_a_spin_is_placed_at_its_line(aicsim, mode, cause, mark):
    run = aicsim.run(WAYWARD, "--timeout", 0.5 if cause == "time limit" else 60, args={"mode": mode})
    assert_incomplete(run, cause)
    assert run.kernel["obstacle"]["location"]["line"] == line_of(WAYWARD, mark)


def test_a_kernel_that_exits_is_not_clean(aicsim):
    assert_incomplete(aicsim.run(WAYWARD, args={"mode": 6}), "ended its process")


def test_the_memory_limit_holds(aicsim):
    assert_incomplete(aicsim.run(WAYWARD, "--memory-limit", 100, args={"mode": 9}), "memory limit")


def test_findings_before_a_crash_are_kept(aicsim):
    run = aicsim.run(WAYWARD, args={"mode": 103})
    assert (run.status, run.rules()) == (1, ["race"])
    assert "SIGABRT" in run.output


def test_a_spinning_kernel_dies_with_the_program(aicsim):
    kernel = aicsim.write("kernel.cpp", WAYWARD)
    command = [aicsim.program, "run", kernel, "--arg", "mode=10", "--timeout", "1000"]
    with subprocess.Popen(command, env=aicsim.env, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout.readline() == "spinning\n"
        process.kill()
        # The pipe closes only when the worker is gone too.
        assert process.communicate(timeout=200)[0] == ""


def test_files_that_are_no_kernel(aicsim):
    assert_incomplete(aicsim.run(Path("absent.cpp")), "absent.cpp")
    assert_incomplete(aicsim.run(aicsim.folder), aicsim.folder.name)
    assert_incomplete(aicsim.run("int main() {}\n"), "no entry")
    broken = aicsim.run(PRELUDE + "__global__ AICORE void k() { misspelt(); }\n")
    assert_incomplete(broken)
    assert "misspelt" in broken.output


def test_choosing_among_entries(aicsim):
    assert_incomplete(aicsim.run(TWO_ENTRIES), "several entries", "first<3>", "idle")
    assert_incomplete(aicsim.run(TWO_ENTRIES, "--entry", "third"), "third", "idle")
    assert_incomplete(aicsim.run(TWO_ENTRIES, "--entry", "idle"), "no instruction ran")
    assert aicsim.run(TWO_ENTRIES, "--entry", "first").kernel["entry"] == "first<3>"


@pytest.mark.parametrize(
    "options, words",
    [
        (["--arg", "size=1"], ["unknown argument `size`", "mode (1)"]),
        (["--arg", "3=1"], ["unknown argument `3`"]),
        (["--arg", "mode=many"], ["`mode` takes a number"]),
        (["--arg", "mode=1.5"], ["int32", "1.5"]),
        (["--arg", "zero=128"], ["int8", "128"]),
        (["--arg", "data=3"], ["`data` is a buffer"]),
        (["--arg", "data.shape[0]=3"], ["has no shape"]),
        (["--arg", "mode.fill=3"], ["`mode` is a scalar"]),
        (["--arg", "data=absent.npy"], ["absent.npy", "No such file"]),
        (["--save", "data=out.npy"], ["size is unknown"]),
        (["--save", "mode=out.npy"], ["is a scalar"]),
        (["--arg", "data.bytes=256", "--save", "data=absent/out.npy"], ["absent/out.npy"]),
        (["--chip", "910Z"], ["910Z"]),
    ],
)
def test_bad_arguments(aicsim, options, words):
    assert_incomplete(aicsim.run(WAYWARD, *options), *words)


@pytest.mark.parametrize(
    "damage, cause",
    [
        (lambda data: b"", "magic"),
        (lambda data: b"1,2,3\n", "magic"),
        (lambda data: b"PK\3\4" + data, ".npz"),
        (lambda data: data[:40], "truncated"),
        (lambda data: data[:-1], "255 of 256"),
        (lambda data: data.replace(b"\1\0", b"\x09\0", 1), "version"),
        (lambda data: data.replace(b"<f4", b"<c8"), "<c8"),
        (lambda data: data.replace(b"<f4", b"<i4"), "points to float"),
        (lambda data: data.replace(b"(64,)", b"(-4,)"), "shape"),
        (lambda data: data.replace(b"'shape'", b"'shope'"), "shape"),
    ],
)
def test_bad_npy_files(aicsim, damage, cause):
    path = aicsim.folder / "given.npy"
    np.save(path, np.zeros(64, np.float32))
    path.write_bytes(damage(path.read_bytes()))
    assert_incomplete(aicsim.run(WAYWARD, args={"data": "given.npy"}), "given.npy", cause)


@pytest.mark.parametrize(
    "words, cause",
    [
        ([], "Usage"),
        (["walk"], "unknown command `walk`"),
        (["run"], "KERNEL"),
        (["run", "k.cpp", "--blocks", "0"], "--blocks"),
        (["run", "k.cpp", "--arch", "a9"], "a2a3 or a5"),
        (["run", "k.cpp", "--arg", "n"], "NAME=VALUE"),
        (["run", "k.cpp", "--timeout", "nan"], "positive"),
        (["run", "k.cpp", "--fast"], "--fast"),
        (["check", ".", "--shard", "3/2"], "from 1 to 2"),
        (["check", "."], "no kernel found"),
    ],
)
def test_usage(aicsim, words, cause):
    run = aicsim(*words)
    assert run.status == 2 and cause in run.output


def test_help_and_version(aicsim):
    assert aicsim("--version").output.startswith("aicsim 0.")
    run = aicsim("run", "--help")
    assert run.status == 0 and "--save" in run.output and "Examples" in run.output
