"""Fits the figures of the memory system, which single instructions do not show, to whole kernels."""

import math
from collections.abc import Callable
from pathlib import Path

import numpy as np

from benchmarks import Benchmark, Prediction, run
from chips import Entries, Values, entry
from instruction_model import Array

ROUNDS = 3
PROBE = 1.12
LONGEST_STEP = math.log(2)
RATIO_WEIGHT = 0.5
# Holds a figure near its starting value where the rows say little of it.
ANCHOR = 0.05

# Each figure, and the benchmarks that turn on it. The others need not run again when it is probed.
FIGURES: dict[str, Callable[[Benchmark], bool]] = {
    "memory.hbm_gb_per_s": lambda b: b.series != "matmul",
    "memory.hbm_write_gb_per_s": lambda b: b.series == "add",
    "memory.l2_gb_per_s": lambda b: b.defines.get("SLICES", 1) > 1,
    "memory.hbm_latency": lambda b: b.series == "add",
    "memory.same_address": lambda b: b.defines.get("EVERY_CORE", 0) == 1,
    "memory.issue_minimum": lambda b: b.shortened > 1,
    "memory.burst": lambda b: b.series == "matmul" or b.defines.get("TILE_COLS") == 64,
    "memory.unaligned_bytes": lambda b: b.defines.get("COLS", 0) % 64 != 0,
    "memory.vector_miss": lambda b: b.core == "vector",
    "memory.cube_miss": lambda b: b.series == "copy to L1",
    "scalar.access": lambda b: b.defines.get("ON_S", 0) == 1,
}


def _residuals(benchmark: Benchmark, prediction: Prediction) -> Array:
    time = math.log(prediction.microseconds / benchmark.row.number("microseconds"))
    ratios = [prediction.ratios[key] - ratio for key, ratio in benchmark.measured_ratios().items()]
    return np.array([time, *(RATIO_WEIGHT * ratio for ratio in ratios)])


class KernelFit:
    """Damped Gauss-Newton steps on the logarithms of the figures, with the simulator as the model."""

    def __init__(self, program: Path, cases: list[tuple[Benchmark, Values]]) -> None:
        self.program = program
        self.cases = cases
        self.names = [name for name, feels in FIGURES.items() if any(feels(case[0]) for case in cases)]

    def _evaluate(self, logs: Array, chosen: Callable[[Benchmark], bool], known: list[Array]) -> list[Array]:
        figures = dict(zip(self.names, np.exp(logs).tolist()))
        return [
            _residuals(benchmark, run(self.program, benchmark, values | figures))
            if chosen(benchmark)
            else known[i]
            for i, (benchmark, values) in enumerate(self.cases)
        ]

    def _jacobian(self, logs: Array, known: list[Array]) -> Array:
        columns = []
        for name, unit in zip(self.names, np.eye(len(logs))):
            probed = self._evaluate(logs + math.log(PROBE) * unit, FIGURES[name], known)
            columns.append((np.concatenate(probed) - np.concatenate(known)) / math.log(PROBE))
        return np.stack(columns, axis=1)

    def solve(self) -> Entries:
        logs = np.log([max(self.cases[0][1][name], 0.01) for name in self.names])
        known = self._evaluate(logs, lambda _: True, [])
        for _ in range(ROUNDS):
            residuals = np.concatenate(known)
            print(f"  root mean square residual {np.sqrt(np.mean(residuals**2)):.4f}", flush=True)
            system = np.vstack([self._jacobian(logs, known), ANCHOR * np.eye(len(logs))])
            wanted = np.concatenate([-residuals, np.zeros(len(logs))])
            step = np.clip(np.linalg.lstsq(system, wanted, rcond=None)[0], -LONGEST_STEP, LONGEST_STEP)
            for length in (1, 0.4):
                tried = self._evaluate(logs + length * step, lambda _: True, [])
                if np.sum(np.concatenate(tried) ** 2) < np.sum(residuals**2):
                    logs, known = logs + length * step, tried
                    break
            else:
                break
        origin = f"fitted to {len(self.cases)} Ascend C kernel rows"
        return {
            name: entry(float(f"{value:.3g}"), "measured", origin)
            for name, value in zip(self.names, np.exp(logs))
        }
