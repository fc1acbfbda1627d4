"""Compiling: the cache, device-only syntax, awkward files, and the way from a site back to the source."""

import json
import os
import shutil

import numpy as np
import pytest

STORE = 'extern "C" __global__ void k(__gm__ int32_t* out) { out[0] = VALUE; }\n'
COMPILERS = [name for name in ("g++", "clang++") if shutil.which(name)]

RACE = """#include <pto/pto-inst.hpp>
#include "lib/helpers.h"
using namespace pto;
extern "C" __global__ [aicore] void k(__gm__ float* x, half scale, bool) {
    // pto: %query_inline12__ssa_v0
    Tile<TileType::Vec, float, 1, 64>
        v7;
    TASSIGN(v7, 0);
    GlobalTensor<float, Shape<1, 1, 1, 1, 64>, Stride<1, 1, 1, 64, 1>> from(x);
    pto::
        TLOAD(
            v7,
            from);
    twice<
        decltype(v7)
    >(v7);
    if (x == nullptr) pipe_barrier(PIPE_V);
}
static void never_called() { pipe_barrier(PIPE_ALL); }
"""
HELPERS = """#pragma once
template <class T>
[aicore] inline __attribute__((always_inline)) void twice(T& tile) {
    if (get_block_idx() == 0) TADD(tile,
                                   tile, tile);
}
"""


def stored(aicsim, kernel, *options, env=None):
    run = aicsim.run(kernel, *options, args={"out": np.zeros(16, np.int32)}, save=["out"], env=env)
    assert "out" in run.saved, run.output
    return run.saved["out"][0]


@pytest.fixture
def counted(aicsim):
    """An empty cache, and a compiler that notes each of its runs."""
    log = aicsim.write("runs.log", "")
    script = aicsim.write("counting-g++", f'#!/bin/sh\necho "$*" >> "{log}"\nexec g++ "$@"\n')
    script.chmod(0o755)
    aicsim.env.update(CXX=str(script), AICSIM_CACHE=str(aicsim.folder / "cache"))
    return lambda: log.read_text().count(" -c ")


def test_the_cache_follows_content_and_survives_damage(aicsim, counted):
    kernel = aicsim.write("a/kernel.cpp", '#include "value.h"\n' + STORE)
    aicsim.write("far/value.h", "#define VALUE 1\n")
    assert (stored(aicsim, kernel, "-I", "far"), counted()) == (1, 1)
    moved = aicsim.write("b/other.cpp", kernel.read_text())
    assert (stored(aicsim, moved, "-I", "far"), counted()) == (1, 1)

    aicsim.write("a/value.h", "#define VALUE (__CCE_AICORE__ + MORE)\n")
    assert stored(aicsim, kernel, "-I", "far", "-DMORE=1") == 221
    assert stored(aicsim, kernel, "-I", "far", "-DMORE=1", "--arch", "a5") == 311

    for path in (aicsim.folder / "cache").glob("*/*"):
        path.write_bytes(path.read_bytes()[:-7] + b"damaged")
    assert stored(aicsim, kernel, "-I", "far", "-DMORE=1") == 221


def test_a_header_that_a_macro_names_is_watched_too(aicsim):
    kernel = aicsim.write("kernel.cpp", '#define NAME "value.h"\n#include NAME\n' + STORE)
    for value in (3, 4):
        aicsim.write("value.h", f"#define VALUE {value}\n")
        assert stored(aicsim, kernel) == value


def test_clearing_the_cache_spares_other_files(aicsim):
    aicsim.env["AICSIM_CACHE"] = str(aicsim.folder / "cache")
    kept = aicsim.write("cache/objects/notes.txt", "mine")
    aicsim.write("cache/objects/" + "0f" * 16, "ours")
    assert "1 files" in aicsim("cache").output
    assert "0 files" in aicsim("cache", "--clear").output
    assert kept.exists()
    assert "AICSIM_CACHE_LIMIT" in aicsim("cache", env={"AICSIM_CACHE_LIMIT": "lots"}).output


def test_locations_are_the_users_and_the_same_under_every_compiler(aicsim):
    aicsim.write("src/kernel.cpp", RACE)
    aicsim.write("src/lib/helpers.h", HELPERS)
    path = os.path.join("src", "kernel.cpp")
    runs = [aicsim("run", path, "--json", f"{name}.json", env={"CXX": name}) for name in COMPILERS]
    assert len({run.output for run in runs}) == 1
    assert len({(aicsim.folder / f"{name}.json").read_text() for name in COMPILERS}) == 1

    kernel = json.loads((aicsim.folder / "g++.json").read_text())["kernels"][0]
    race = next(finding for finding in kernel["findings"] if finding["rule"] == "race")
    places = {(place["file"], place["line"]): place for place in race["locations"]}
    assert set(places) == {("src/lib/helpers.h", 4), (path, 11)}
    assert [(at["file"], at["line"]) for at in places["src/lib/helpers.h", 4]["callers"]] == [(path, 14)]
    assert (kernel["coverage"]["sites"], kernel["coverage"]["reached"]) == (3, 2)


def test_a_generators_comment_names_the_tile(aicsim):
    aicsim.write("lib/helpers.h", "#define twice TABS\n")
    run = aicsim.run(RACE.replace("twice<\n        decltype(v7)\n    >(v7)", "TADD(v7, v7, v7)"))
    assert "`query`" in run.findings[0]["message"]


def test_awkward_files_give_the_same_findings(aicsim):
    def lines(path):
        return [[place["line"] for place in f["locations"]] for f in aicsim.run(path).findings]

    aicsim.write("lib/helpers.h", HELPERS)
    plain = aicsim.write("kernel.cpp", RACE)
    folder = '算子 "a" $x\'s'
    aicsim.write(f"{folder}/lib/helpers.h", HELPERS)
    awkward = aicsim.folder / folder / "-核 #1.cpp"
    text = RACE.replace("TASSIGN(v7, 0);", "TASSIGN(v7, 0);  // 地址").replace("\n", "\r\n")
    awkward.write_bytes(b"\xef\xbb\xbf" + text.encode("gbk"))
    assert lines(awkward) == lines(plain) != []


def test_device_only_syntax(aicsim):
    kernel = """
    #define DEVICE [aicore]
    static DEVICE int64_t now() {
        int64_t ticks = -1;
        asm volatile("MOV %0, SYS_CNT\\n"
                     : "+l"(ticks));
        return ticks;
    }
    template <int kLine>
    static __global__ [aicore] void k(__gm__ int32_t* out) {
        const char text[] = R"x(" [aicore] a<<<1>>>() )x";
        const int aicore = 3;
        __asm__ __volatile__("" ::: "memory");
        out[0] = (now() >= 0 && text[aicore] == 'a' && sizeof text == 23) * (kLine * 100 + __LINE__);
    }
    void launch(int32_t* out) { k<(16 >> 2)>
        <<<1,
           nullptr, nullptr>>>(out); }
    static_assert(__LINE__ == 19);
    """
    assert stored(aicsim, kernel) == 414


@pytest.mark.parametrize(
    "body, cause",
    [
        ("\nint x = missing;", "kernel.cpp:2"),
        ('#include "absent.h"', "absent.h"),
        ("void elsewhere(int);\n__global__ void k() { elsewhere(1); }", "`elsewhere(int)`"),
        ('__global__ void k() { asm volatile("BAR.ALL"); }', "inline assembly"),
        ("__global__ void k() { __VEC_SCOPE__ {} }", "register-level"),
        ("__global__ void k() { AscendC::LocalTensor<float> x; }", "Ascend C"),
        (
            "#include <pto/pto-inst.hpp>\nusing namespace pto;\n__global__ void k(float* x) {\n"
            "GlobalTensor<float, Shape<1, 1, 1, 1, 8>, Stride<8, 8, 8, 8, 1>> from(x);\n"
            "Tile<TileType::Vec, float, 1, 8> row; TLOAD(row, from); }",
            "auto mode",
        ),
        ("__global__ void k() { f(TileType::Vec, TileType::Mat); }", "--core"),
    ],
)
def test_what_cannot_be_built_says_why(aicsim, body, cause):
    run = aicsim.run(body + "\n__global__ void other();\n")
    assert run.status == 2 and cause in run.kernel["reason"]
    assert aicsim.env["AICSIM_CACHE"] not in run.output and ".src" not in run.output


def test_a_missing_compiler_is_named(aicsim):
    run = aicsim.run("#define VALUE 1\n" + STORE, env={"CXX": "no-such-compiler"})
    assert run.status == 2 and "no-such-compiler" in run.kernel["reason"]


def test_simplers_headers_come_from_the_checkout_above(aicsim):
    aicsim.write("simpler/src/common/task_interface/tensor.h", "#pragma once\n")
    aicsim.write("simpler/src/a5/runtime/host_build_graph/common/intrinsic.h", "#error from the checkout\n")
    kernel = '#include "intrinsic.h"\nextern "C" void kernel_entry(__gm__ int64_t*) {}\n'
    run = aicsim.run(aicsim.write("simpler/examples/a5/host_build_graph/aiv/k.cpp", kernel))
    assert "from the checkout" in run.kernel["reason"]
