"""Several devices under `run`, `check` and `program`."""

import numpy as np
import pytest
from programs import SOURCES, write_folder

KERNEL = SOURCES / "all_reduce.cpp"


def run_all_reduce(aicsim, ranks, *options):
    rows = np.arange(ranks * 64, dtype=np.float32).reshape(ranks, 64)
    for rank, row in enumerate(rows):
        np.save(aicsim.folder / f"row{rank}.npy", row)
    kernels = [{"func_id": 0, "source": str(KERNEL), "core_type": "aiv"}]
    folder = write_folder(aicsim, SOURCES / "all_reduce_orchestration.cpp", kernels)
    args = {"mine": "row{rank}.npy", "out": np.zeros(64, np.float32), "shared": np.zeros(128, np.float32)}
    options = "--ranks", ranks, "--save", "out=sum{rank}.npy", *options
    return aicsim.run(folder, *options, args=args, command="program"), rows


@pytest.mark.parametrize("ranks", [1, 2, 4])
def test_an_all_reduce_gives_every_rank_the_sum(aicsim, ranks):
    run, rows = run_all_reduce(aicsim, ranks)
    assert (run.status, run.findings) == (0, []), run.output
    for rank in range(ranks):
        np.testing.assert_array_equal(np.load(aicsim.folder / f"sum{rank}.npy"), rows.sum(axis=0))


@pytest.mark.parametrize("arrivals, rule", [(1, "task-race"), (3, "deadlock")])
def test_a_wrong_count_of_arrivals(aicsim, arrivals, rule):
    run, _ = run_all_reduce(aicsim, 2, f"-DARRIVALS={arrivals}")
    assert (run.status, run.rules()) == (1, [rule]), run.output
    assert "of rank 0" in run.output


def test_check_tries_ranks_unasked(aicsim):
    right = aicsim.run(KERNEL, command="check")
    assert (right.status, right.kernel["ranks"], right.rules()) == (0, 2, []), right.output
    assert aicsim.run(KERNEL, "-DARRIVALS=1", command="check").rules() == ["task-race"]


def test_check_allows_for_signals_of_other_kernels(aicsim):
    run = aicsim.run(KERNEL, "-DARRIVALS=3", command="check")
    assert (run.status, run.rules(), run.kernel["obstacle"]["cause"]) == (2, [], "needs-peer"), run.output
    assert aicsim.run(KERNEL, "-DARRIVALS=3", "--ranks", 2).rules() == ["deadlock"]


@pytest.mark.parametrize("row, errors", [("routes[0]", []), ("1", ["task-race"])])
def test_ranks_that_collide_only_by_an_invented_table(aicsim, row, errors):
    source = f"""#include <pto/comm/pto_comm_inst.hpp>
        #include "{SOURCES}/rows.hpp"
        #include "platform_comm/comm_context.h"
        extern "C" __global__ void send(float* own, float* rows, int32_t* routes, CommContext* context) {{
            RowTile staging;
            TASSIGN(staging, 0);
            const int64_t distance = context->windowsIn[0] - context->windowsIn[context->rankId];
            Row from(own), to(rows + distance / 4 + 64 * {row});
            comm::TPUT(to, from, staging);
            pipe_barrier(PIPE_ALL);
        }}"""
    run = aicsim.run(source, "--core", "vector", command="check")
    assert run.rules() == errors and len(run.findings) == 1, run.output


def test_a_launch_file_can_give_the_ranks(aicsim):
    aicsim.write("k.cpp", KERNEL.read_text().replace("rows.hpp", str(SOURCES / "rows.hpp")))
    aicsim.write("aicsim.json", '{"version": 1, "kernels": [{"files": "k.cpp", "ranks": 3}]}')
    assert aicsim.run(aicsim.folder / "k.cpp", command="check").kernel["ranks"] == 3


@pytest.mark.parametrize("ranks", ["0", "65", "two"])
def test_a_bad_number_of_ranks(aicsim, ranks):
    run = aicsim("run", KERNEL, "--ranks", ranks)
    assert run.status == 2 and "--ranks" in run.output
