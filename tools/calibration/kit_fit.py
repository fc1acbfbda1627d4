"""Turns the times of kernels/kit.cpp into figures, with the simulator as the model."""

from collections import defaultdict
from pathlib import Path
from statistics import median

from benchmarks import KERNELS, simulate
from chips import Entries, Values, entry
from rows import CalibrationError, Row

# The figure that each kernel isolates, given those above it.
FIGURES = {
    "probe_issue": "scalar.issue",
    "probe_barrier_all": "sync.barrier_all",
    "probe_flag": "sync.flag",
    "probe_scalar_miss": "scalar.cache_miss",
    "probe_store": "memory.store_latency",
    "probe_convert": "vector.convert.drain",
    "probe_compare": "vector.compare.drain",
    "probe_compare_scalar": "vector.compare_scalar.drain",
    "probe_fill": "vector.fill.drain",
    "probe_sqrt": "vector.sqrt.drain",
    "probe_multiply_add": "vector.multiply_add.drain",
    "probe_select": "vector.select.drain",
    "probe_broadcast": "vector.broadcast.drain",
    "probe_reduce_repeat": "vector.reduce_repeat.drain",
    "probe_reduce_block": "vector.reduce_block.drain",
    "probe_gather": "vector.gather.drain",
    "probe_ub_copy": "vector.copy.drain",
    "probe_sort": "vector.sort.repeat_32bit",
    "probe_merge": "vector.merge.repeat_32bit",
    "probe_fixpipe": "memory.fixpipe_latency",
    "probe_blocks": "launch.block_interval",
    "probe_many_signals": "sync.cross_core_interval",
    "probe_cross_core": "sync.cross_core",
}
BLOCKS = {"probe_blocks": 960, "probe_many_signals": 20}  # as the kit's main launches them
# Each of these two feels the other's figure, so they are solved twice.
COUPLED = ("probe_many_signals", "probe_cross_core")
MOST_STEPS = 12
CLOSE = 0.002


def _probe_of(row: Row) -> str:
    """A profiler adds to a kernel's name, as in probe_fill_mix_aic."""
    return max((name for name in FIGURES if row["probe"].startswith(name)), key=len, default="")


def _solve(program: Path, probe: str, measured: float, values: Values) -> float | None:
    """Time never falls as the figure grows, and grows in a line once the figure decides it."""

    def excess(value: float) -> float:
        options = [
            "--arch",
            "a2a3",
            "--core",
            "mixed",
            "--entry",
            probe,
            "--blocks",
            str(BLOCKS.get(probe, 1)),
        ]
        kernel = simulate(program, KERNELS / "kit.cpp", options, values | {FIGURES[probe]: value}, probe)
        return float(kernel["timing"]["microseconds"]) / measured - 1

    low, high = 0.0, max(1.0, values[FIGURES[probe]])
    below, above = excess(low), excess(high)
    if below > CLOSE:
        return None
    while above < -CLOSE:
        if high > 1e5:
            raise CalibrationError(f"{probe}: {measured:g} is too long to be microseconds")
        low, below, high = high, above, 4 * high
        above = excess(high)
    for _ in range(MOST_STEPS):
        if above < CLOSE or high - low < 0.05:
            break
        middle = low + (high - low) * min(0.98, max(0.1, below / (below - above)))
        if (there := excess(middle)) < -CLOSE:
            low, below = middle, there
        else:
            high, above = middle, there
    return high


def fit(program: Path, rows: list[Row], values: Values) -> tuple[Entries, int]:
    """The figures, and the number of rows that were the kit's."""
    times = defaultdict(list)
    for row in rows:
        if probe := _probe_of(row):
            times[probe].append(row.number("microseconds"))
    figures: Entries = {}
    for probe in [*FIGURES, *COUPLED]:
        name = FIGURES[probe]
        if probe not in times:
            continue
        value = _solve(program, probe, median(times[probe]), values)
        if value is None:
            print(f"{probe} is faster than the model with no {name} at all, so that figure stays as it is")
            continue
        values = values | {name: value}
        figures[name] = entry(round(value, 1), "measured", f"the calibration kit's {probe}")
    return figures, sum(map(len, times.values()))
