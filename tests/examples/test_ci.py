"""The CI examples, on two kernels of which one races."""

import json
import subprocess

KERNEL = """#include <pto/pto-inst.hpp>
using namespace pto;
extern "C" __global__ void k(float* in) {
    Tile<TileType::Vec, float, 8, 64> a;
    TASSIGN(a, 0);
    TLOAD(a, GlobalTensor<float, Shape<1, 1, 1, 8, 64>, Stride<1, 1, 1, 64, 1>>(in));
    %s
    TABS(a, a);%s
}
"""


def write_kernels(aicsim):
    aicsim.write("kernels/clean.cpp", KERNEL % ("pipe_barrier(PIPE_ALL);", ""))
    return aicsim.write("kernels/racy.cpp", KERNEL % ("", ""))


def test_ctest_fails_the_racy_kernel_alone(aicsim):
    kernels = write_kernels(aicsim).parent
    build = aicsim.folder / "build"
    options = [f"-DAICSIM={aicsim.program}", f"-DKERNELS={kernels}", "-GNinja"]
    subprocess.run(["cmake", "-S", aicsim.root / "examples/ci", "-B", build, *options], check=True)
    output = subprocess.run(
        ["ctest", "--test-dir", build], env=aicsim.env, capture_output=True, text=True
    ).stdout
    assert "1 tests failed out of 2" in output and "racy.cpp (Failed)" in output


def test_merged_shards_give_the_bytes_of_one_run(aicsim):
    def outputs(*command):
        run = aicsim(*command, "--json", "o.json", "--sarif", "o.sarif", "--junit", "o.xml")
        return (
            run.status,
            run.stdout,
            [(aicsim.folder / f"o.{end}").read_bytes() for end in ("json", "sarif", "xml")],
        )

    write_kernels(aicsim)
    for shard in (1, 2, 3):
        aicsim("check", "kernels", "--shard", f"{shard}/3", "--json", f"{shard}.json")
    assert outputs("merge", "3.json", "1.json", "2.json") == outputs("check", "kernels")


def test_a_baseline_and_a_comment_accept_the_race(aicsim):
    racy = write_kernels(aicsim)
    assert aicsim("check", "kernels", "--json", "baseline.json").status == 1
    racy.write_text("\n\n" + racy.read_text())
    assert aicsim("check", aicsim.folder, "--baseline", "baseline.json", "--json", "now.json").status == 0
    assert json.loads((aicsim.folder / "now.json").read_text())["kernels"][1]["findings"][0]["in_baseline"]

    # A comment in GBK is not UTF-8.
    racy.write_bytes((KERNEL % ("", "  // aicsim: ignore race 注释")).encode("gbk"))
    run = aicsim("check", "kernels", "--json", "now.json")
    assert run.status == 0 and "1 silenced" in run.output
    assert json.loads((aicsim.folder / "now.json").read_text())["kernels"][1]["findings"] == []
