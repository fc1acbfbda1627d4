"""Past each limit of docs/limits.md the refusal is clear, and comes within a cap on memory and time."""

import json
import os
import resource

import numpy as np
import pytest
from conftest import IS_SANITIZED
from snippets import PRELUDE

# AddressSanitizer reserves terabytes.
CAPS = {resource.RLIMIT_CPU: 60} if IS_SANITIZED else {resource.RLIMIT_CPU: 20, resource.RLIMIT_AS: 1 << 30}

GREEDY = (
    PRELUDE
    + """
__global__ AICORE void greedy(__gm__ float* data, __gm__ float* out, int32_t mode) {
    out[0] = data[-1000] + data[1LL << 33];
    while (mode == 1) pipe_barrier(PIPE_V);
    for (int64_t i = 0; mode == 2; i += 1 << 16) data[i] = 0;
}
"""
)


@pytest.fixture
def capped(aicsim):
    aicsim.write("k.cpp", GREEDY)
    return lambda *words: aicsim(*words, limits=CAPS)


def test_a_cap_on_address_space_changes_no_result(aicsim, capped):
    np.save(aicsim.folder / "zeros.npy", np.zeros(4, np.float32))

    def results(run, *options):
        status = run(
            "run", "k.cpp", *options, "--arg", "out=zeros.npy", "--save", "out=o.npy", "--json", "o.json"
        ).status
        return status, [(aicsim.folder / name).read_bytes() for name in ("o.npy", "o.json")]

    assert results(capped) == results(aicsim) and results(capped)[0] == 0
    overrun = aicsim.write("k.cpp", GREEDY.replace("out[0]", "out[1 << 20]"))
    assert "error[out-of-bounds]" in capped("run", overrun, "--arg", "out=zeros.npy").output


@pytest.mark.parametrize(
    "options, cause",
    [
        (["--arg", "mode=1", "--instruction-limit", "1e5"], "limit of 100000 instructions"),
        (["--instruction-limit", "3e9"], "from 1 to 2000000000"),
        (["--arg", "mode=2", "--memory-limit", "50"], "memory limit"),
        (["--blocks", "65536"], "from 1 to 65535"),
        (["--arg", "data.bytes=2e12"], "1 TiB"),
        (["--chip", "/dev/zero"], "binary"),
        (["--launch", "/dev/zero"], "binary"),
        (["--baseline", "/dev/zero"], "binary"),
        (["--arg", "data=/dev/zero"], "not a regular file"),
    ],
)
def test_an_option_past_its_limit(capped, options, cause):
    run = capped("run", "k.cpp", *options)
    assert run.status == 2 and cause in run.output


@pytest.mark.skipif(IS_SANITIZED, reason="it needs the cap on memory")
def test_a_kernel_that_outgrows_the_cap(capped):
    run = capped("run", "k.cpp", "--arg", "mode=2")
    assert run.status == 2 and "memory limit" in run.output


@pytest.mark.parametrize(
    "words, cause",
    [
        (["run", "huge.json"], "over 32 MiB"),
        (["run", "k.cpp", "--launch", "huge.json"], "over 16 MiB"),
        (["run", "k.cpp", "--chip", "huge.json"], "over 16 MiB"),
        (["merge", "huge.json"], "over 512 MiB"),
        (["check", "k.cpp", "--arg", "data=huge.json"], "over 4096 MiB"),
    ],
)
def test_a_file_past_its_limit(aicsim, capped, words, cause):
    huge = aicsim.write("huge.json", "")
    os.truncate(huge, 5 << 30)
    run = capped(*words)
    huge.unlink()
    assert run.status == 2 and cause in run.output and "huge.json" in run.output


@pytest.mark.parametrize(
    "contents, status, cause",
    [
        ({"kernels": {"files": "*", "args": {f"a{i}?": 0 for i in range(10001)}}}, 2, "over 10000 keys"),
        ({"kernels": [{"files": "other.cpp"}] * 50000}, 0, "clean"),
        ({"kernels": {"files": "**/" * 300 + "other.cpp"}}, 0, "clean"),
    ],
    ids=["keys", "sections", "stars"],
)
def test_a_launch_file_cannot_take_for_ever(aicsim, capped, contents, status, cause):
    aicsim.write("aicsim.json", json.dumps({"version": 1, **contents}))
    run = capped("run", aicsim.write("a/" * 9 + "k.cpp", GREEDY))
    assert run.status == status and cause in run.output


def test_the_text_of_a_flood_of_findings_is_cut_short(aicsim, capped):
    body = "Row a; TASSIGN(a, 4);\n" + "TEXPANDS(a, 1.f); pipe_barrier(PIPE_V);\n" * 780
    run = capped(
        "run", aicsim.write("k.cpp", PRELUDE + f"__global__ AICORE void k() {{ {body} }}"), "--json", "o.json"
    )
    assert run.status == 1 and run.output.count("[ub-misaligned]") == 500 and "and 280 more" in run.output
    assert len(json.loads((aicsim.folder / "o.json").read_text())["kernels"][0]["findings"]) == 780


def test_an_include_that_never_ends(aicsim, capped):
    os.mkfifo(aicsim.folder / "pipe.h")
    for name in ("pipe.h", "/dev/zero"):
        run = capped("run", aicsim.write("k.cpp", f'#include "{name}"\n' + GREEDY))
        assert run.status == 2 and f"{name}: it is not a regular file" in run.output
