"""`aicsim sweep`."""

import csv

import pytest

KERNEL = """
#include <pto/pto-inst.hpp>
using namespace pto;
#ifndef WIDTH
#define WIDTH 64
#endif
extern "C" __global__ AICORE void clear(__gm__ float* out, int n) {
    Tile<TileType::Vec, float, 1, WIDTH> row;
    TASSIGN(row, 0x20000);
    TEXPANDS(row, 0.0f);
    pipe_barrier(PIPE_ALL);
    for (int at = get_block_idx() * WIDTH; at < n; at += get_block_num() * WIDTH) {
        GlobalTensor<float, Shape<1, 1, 1, 1, WIDTH>, Stride<1, 1, 1, WIDTH, 1>> to(out + at);
        TSTORE(to, row);
    }
}
"""


def sweep(aicsim, *options):
    return aicsim.run(KERNEL, "--csv", "table.csv", *options, command="sweep")


def test_each_combination_is_a_row(aicsim):
    axes = ["--vary", "WIDTH=64,4096,32768,=x", "--vary", "blocks=1,4", "--arg", "n=65536"]
    run = sweep(aicsim, *axes)
    rows = list(csv.DictReader((aicsim.folder / "table.csv").open()))
    assert [(row["WIDTH"], row["blocks"], row["verdict"]) for row in rows] == [
        (width, blocks, verdict)
        for width, verdict in [("64", "clean"), ("4096", "clean"), ("32768", "faulty"), ("'=x", "incomplete")]
        for blocks in "14"
    ]
    fastest = min(rows[:4], key=lambda row: int(row["cycles"]))
    assert [row for row in rows if row["fastest"]] == [fastest] and fastest["UB bytes"] == str(0x24000)
    assert run.status == 1 and rows[4]["trouble"].startswith("out-of-bounds")
    assert f"fastest clean variant: WIDTH=4096 blocks={fastest['blocks']}" in run.output
    assert run.report["kernels"][1]["variant"] == {"WIDTH": 64, "blocks": 4}
    alone = aicsim.run(KERNEL, "-DWIDTH=4096", "--blocks", fastest["blocks"], args={"n": 65536})
    assert alone.kernel["timing"]["cycles"] == int(fastest["cycles"])
    assert sweep(aicsim, *axes, "-j", 1).output == run.output


def test_arguments_and_chips_vary(aicsim):
    kernels = sweep(aicsim, "--vary", "n=64,128", "--vary", "chip=910B1,910B4").report["kernels"]
    assert [(one["args"]["n"], one["chip"]) for one in kernels] == [
        (n, f"910B{part}") for n in (64, 128) for part in (1, 4)
    ]


@pytest.mark.parametrize(
    "axes, cause",
    [
        (["HEIGHT=1,2"], "neither a parameter nor a macro `HEIGHT`"),
        (["n=1", "n=2"], "given twice"),
        (["blocks=0"], "not a whole number from 1"),
        (["n"], "NAME=VALUE"),
        ([f"{name}={','.join('1' * 200)}" for name in ("n", "WIDTH")], "over 10000 combinations"),
    ],
)
def test_a_bad_axis_is_named(aicsim, axes, cause):
    run = sweep(aicsim, *(word for axis in axes for word in ("--vary", axis)))
    assert run.status == 2 and cause in run.output
