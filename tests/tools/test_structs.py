"""Structs passed by value, and the other inputs that need more than one invented number."""

import numpy as np
import pytest
from snippets import PRELUDE

SOURCE = PRELUDE + """#include "runtime/rt.h"
struct Pair { float scale; int16_t bias; };
struct Base { int8_t tag; static const int kShared = 1; };
struct Params : Base { __gm__ double* out; Pair pairs[2]; uint32_t dims[2][2]; half eps; };
struct Bits { int low : 4; };
struct Owner { int n; ~Owner() {} };

__global__ AICORE void echo(Pair small, Params p, int32_t last) {
    const double all[] = {small.scale, small.bias, p.tag, p.pairs[1].scale, p.pairs[1].bias, p.dims[1][0],
                          float(p.eps), last};
    for (int i = 0; i < 8; ++i) p.out[i] = all[i];
    dcci(p.out, SINGLE_CACHE_LINE);
}
__global__ AICORE void bits(Bits b) {}
__global__ AICORE void owner(Owner o) {}

struct Tiling { uint32_t rows, width; };
__global__ AICORE void tiled(__gm__ float* x, Tiling t, uint64_t ffts, int32_t count) {
    Row a, b; TASSIGN(a, 0); TASSIGN(b, 256);
    TLOAD(a, RowGm(x));
    if (t.rows != 77) pipe_barrier(PIPE_ALL);
    TMULS(b, a, 2.0f);
}
struct Request { float* x; int32_t count; };
void launch(const Request& request, uint32_t rows) {
    uint64_t ffts; uint32_t bytes;
    rtGetC2cCtrlAddr(&ffts, &bytes);
    tiled<<<1, nullptr, nullptr>>>(request.x, {rows, 64}, ffts, request.count);
}

// It never ends unless the table rises.
__global__ AICORE void ragged(__gm__ float* x, __gm__ int32_t* cu_seqlens) {
    int sequence = 0;
    while (cu_seqlens[sequence + 1] < 40 && cu_seqlens[1] > 0) ++sequence;
    Row a; TASSIGN(a, 0);
    TLOAD(a, RowGm(x));
    if (cu_seqlens[2] < cu_seqlens[1]) set_flag(PIPE_V, PIPE_S, EVENT_ID0);
}

// The seeds, which move both together, run nothing.
__global__ AICORE void dispatched(__gm__ float* x, uint32_t n, uint32_t size) {
    Row a; TASSIGN(a, 0);
    if (size == 16) { for (uint32_t i = 0; i < n / 256; ++i) TLOAD(a, RowGm(x)); }
    else if (size == 2) return;
    pipe_barrier(PIPE_ALL);
}

__global__ AICORE void nested(__gm__ float* x, uint32_t rows, uint32_t cols, uint32_t mode) {
    Row a; TASSIGN(a, 0);
    for (uint32_t row = 0; row < rows / 128; ++row) {
        pipe_barrier(PIPE_ALL);
        for (uint32_t col = 0; col < cols / 512 * (mode < 100); ++col) {
            TLOAD(a, RowGm(x));
            pipe_barrier(PIPE_ALL);
        }
    }
}

__global__ AICORE void far(__gm__ float* x, int64_t layer) {
    Row a; TASSIGN(a, 0);
    TLOAD(a, RowGm(x + layer * (int64_t{1} << 22)));
}
"""


@pytest.mark.parametrize("compiler", ["g++", ""])
def test_members_arrive(aicsim, compiler):
    given = {"small.scale": 1.5, "small.bias": -2, "p.tag": 3, "p.pairs[1].scale": 4.5, "p.pairs[1].bias": 5}
    given |= {"p.dims[1][0]": 6, "p.eps": 0.25, "last": 8}
    args = {**given, "p.out": np.zeros(8)}
    run = aicsim.run(SOURCE, "--entry", "echo", args=args, save=["p.out"], env={"CXX": compiler})
    assert run.saved["p.out"].tolist() == list(given.values()), run.output


@pytest.mark.parametrize(
    "entry, args, cause",
    [
        ("bits", {}, "no plain struct"),
        ("owner", {}, "no plain struct"),
        ("echo", {"p": 1}, "name a member, such as `p.tag`"),
        ("echo", {"p.tag": 300}, "cannot hold 300"),
    ],
)
def test_what_cannot_be_passed_is_refused(aicsim, entry, args, cause):
    run = aicsim.run(SOURCE, "--entry", entry, args=args, env={"CXX": "g++"})
    assert run.status == 2 and cause in run.output, run.output


def test_members_are_explored_unless_a_wrapper_fixes_them(aicsim):
    (finding,) = aicsim.run(SOURCE, "--entry", "tiled", command="check").findings
    assert finding["args"] == {"t.rows": 77, "t.width": 64, "ffts": 16, "count": 16}


def test_inputs_that_no_caller_passes_raise_no_finding(aicsim):
    run = aicsim.run(SOURCE, "--entry", "far", command="check")
    assert (run.status, run.findings) == (0, []), run.output


def test_the_name_of_a_table_hides_no_branch(aicsim):
    assert aicsim.run(SOURCE, "--entry", "ragged", command="check").rules() == ["event-leak"]


@pytest.mark.parametrize("entry", ["dispatched", "nested"])
def test_sizes_grow_to_whole_tiles(aicsim, entry):
    coverage = aicsim.run(SOURCE, "--entry", entry, command="check").kernel["coverage"]
    assert coverage["reached"] == coverage["sites"]
