"""MGATHER and MSCATTER between UB and a table in GM."""

import numpy as np
import pytest

ROWS, COLS, TABLE_ROWS = 8, 16, 12

KERNEL = """\
#include <pto/pto-inst.hpp>
using namespace pto;
template <class T, int R>
using Gm = GlobalTensor<T, Shape<1, 1, 1, R, 16>, Stride<R * 16, R * 16, R * 16, 16, 1>>;
using Values = Tile<TileType::Vec, float, 8, 16>;

template <Coalesce C, class Indices>
AICORE void run(int step, __gm__ float* table, Values& values, Indices& indices) {
    Gm<float, 12> gm(table);
    if (step == 0) MGATHER<C>(values, gm, indices);
    if (step == 1) MGATHER<C, GatherOOB::Clamp>(values, gm, indices);
    if (step == 2) MGATHER<C, GatherOOB::Wrap>(values, gm, indices);
    if (step == 3) MGATHER<C, GatherOOB::Zero>(values, gm, indices);
    if (step == 4) MSCATTER<C, ScatterAtomicOp::None, ScatterOOB::Skip>(gm, values, indices);
    if (step == 5) MSCATTER<C, ScatterAtomicOp::Add, ScatterOOB::Wrap>(gm, values, indices);
}

extern "C" __global__ AICORE void tables(__gm__ float* table, __gm__ float* data, __gm__ int32_t* chosen,
                                         int32_t step, int32_t by_rows) {
    Values values;
    Tile<TileType::Vec, int32_t, 8, 16> elements;
    Tile<TileType::Vec, int32_t, 1, 8> rows;
    TASSIGN(values, 0);
    TASSIGN(elements, 1024);
    TASSIGN(rows, 1024);
    Gm<float, 8> dataGm(data);
    Gm<int32_t, 8> chosenGm(chosen);
    TLOAD(values, dataGm);
    TLOAD(elements, chosenGm);
    set_flag(PIPE_MTE2, PIPE_V, EVENT_ID1);
    wait_flag(PIPE_MTE2, PIPE_V, EVENT_ID1);
    if (by_rows) run<Coalesce::Row>(step, table, values, rows);
    if (!by_rows) run<Coalesce::Elem>(step, table, values, elements);
    set_flag(PIPE_V, PIPE_MTE3, EVENT_ID1);
    wait_flag(PIPE_V, PIPE_MTE3, EVENT_ID1);
    TSTORE(dataGm, values);
    dcci(table, ENTIRE_DATA_CACHE);
    dsb(DSB_DDR);
    pipe_barrier(PIPE_ALL);
}
"""


def expected(step, table, data, indices):
    """The table and the data afterwards, each as a list of what one index selects."""
    inside, slots = indices < len(table), len(table)
    if step == 1:
        data[:] = table[np.minimum(indices, slots - 1)]
    elif step == 2:
        data[:] = table[indices % slots]
    elif step == 3:
        data[:] = np.where(inside[:, None], table[indices % slots], 0)
    elif step == 4:
        table[indices[inside]] = data[inside]
    else:
        np.add.at(table, indices % slots, data)


@pytest.mark.parametrize("arch", ["a2a3", "a5"])
@pytest.mark.parametrize("by_rows", [0, 1])
def test_values_and_indices_past_the_table(aicsim, arch, by_rows):
    rng = np.random.default_rng(5)
    width = COLS if by_rows else 1
    slots = TABLE_ROWS * COLS // width
    for step in range(6):
        table, data = (rng.integers(1, 99, (rows, COLS)).astype(np.float32) for rows in (TABLE_ROWS, ROWS))
        chosen = rng.integers(0, slots * 3 // 2, ROWS * COLS, np.int32)
        chosen[:3] = 2, slots + 1, 2
        args = {"table": table, "data": data, "chosen": chosen, "step": step, "by_rows": by_rows}
        run = aicsim.run(KERNEL, "--arch", arch, args=args, save=["table", "data"])
        if step == 0:
            assert run.rules() == ["out-of-bounds"], run.output
            continue
        assert run.findings == [], run.output
        expected(step, table.reshape(-1, width), data.reshape(-1, width), chosen[:ROWS * COLS // width])
        np.testing.assert_array_equal(run.saved["table"], table)
        np.testing.assert_array_equal(run.saved["data"], data)
