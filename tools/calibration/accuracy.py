#!/usr/bin/python3
"""Measures the timing model's error, and rewrites the tables and the plot of docs/timing.md."""

import argparse
import csv
import itertools
import os
import re
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from statistics import mean

import benchmarks
import instruction_fit
import plot
import rows
from calibrate import ARCHES, part_of, stated_figures
from chips import ROOT, Target, values_of

PAGE = ROOT / "docs" / "timing.md"
# The published PTO kernels are not ours to ship, so what aicsim predicts for them is recorded here.
VALIDATION = Path(__file__).parent / "validation.csv"
DISTINCT = 1.1


@dataclass
class Point:
    series: str
    label: str
    measured: float
    predicted: float
    measured_ratios: dict[str, float]
    predicted_ratios: dict[str, float]

    @property
    def error(self) -> float:
        return self.predicted / self.measured - 1

    def ratio_gaps(self) -> list[float]:
        return [abs(self.predicted_ratios[key] - ratio) for key, ratio in self.measured_ratios.items()]


def by_series(points: list[Point]) -> dict[str, list[Point]]:
    series = defaultdict(list)
    for point in points:
        series[point.series].append(point)
    return series


def mean_error(points: list[Point]) -> str:
    return f"{mean(abs(point.error) for point in points):.1%}"


def table(header: str, lines: list[str]) -> str:
    return "\n".join(
        f"| {line} |" for line in [header, " | ".join(["---"] * (header.count("|") + 1)), *lines]
    )


def instruction_points(arch: str, measurements: rows.Measurements) -> list[Point]:
    base, fixed = values_of(Target(arch).figures), frozenset(stated_figures(measurements))
    points = []
    for samples in instruction_fit.groups_of(measurements.instructions, base, True).values():
        for sample, cycles in instruction_fit.cross_validate(samples, base, fixed):
            series = f"{arch} {sample.family}, {sample.row['kind']}"
            points.append(Point(series, sample.group, sample.row.number("cycles"), cycles, {}, {}))
    return points


def benchmark_point(benchmark: benchmarks.Benchmark, program: Path) -> Point:
    row, target = benchmark.row, Target(benchmark.row["arch"])
    prediction = benchmarks.run(program, benchmark, target.values(part_of(target, row)))
    times = row.number("microseconds"), prediction.microseconds
    series = f"{target.arch} {benchmark.series}"
    return Point(series, benchmark.label, *times, benchmark.measured_ratios(), prediction.ratios)


def validation_points() -> list[Point]:
    def ratios(cell: str) -> dict[str, float]:
        return {key: float(value) for key, value in rows.items_of(cell).items()}

    with VALIDATION.open(newline="") as file:
        return [
            Point(series, label, float(measured), float(predicted), ratios(before), ratios(after))
            for series, label, measured, predicted, before, after in list(csv.reader(file))[1:]
        ]


def instruction_summary(points: list[Point]) -> str:
    lines = []
    for name, series in sorted(by_series(points).items()):
        groups = {point.label: [other for other in series if other.label == point.label] for point in series}
        worst = max(groups.values(), key=lambda group: mean(abs(point.error) for point in group))
        lines.append(
            f"{name} | {len(series)} | {mean_error(series)} | `{worst[0].label}`, {mean_error(worst)}"
        )
    return table("Rows, and their origin | Count | Error | Worst operation", lines)


def kernel_summary(points: list[Point]) -> str:
    lines = []
    for name, series in by_series(points).items():
        pairs = [(a, b) for a, b in itertools.permutations(series, 2) if a.measured > DISTINCT * b.measured]
        ordered = f"{sum(a.predicted > b.predicted for a, b in pairs)} of {len(pairs)}" if pairs else ""
        gaps = [100 * gap for point in series for gap in point.ratio_gaps()]
        ratios = f"{mean(gaps):.1f}, {max(gaps):.1f}" if gaps else ""
        lines.append(f"{name} | {len(series)} | {mean_error(series)} | {ordered} | {ratios}")
    return table("Series | Rows | Error | Pairs in order | Pipe ratios, points off: mean, worst", lines)


def kernel_rows(points: list[Point]) -> str:
    lines = []
    for point in points:
        ratios = ", ".join(
            f"{key} {100 * ratio:.0f}/{100 * point.predicted_ratios[key]:.0f}"
            for key, ratio in point.measured_ratios.items()
        )
        times = f"{point.measured:.1f} | {point.predicted:.1f} | {point.error:+.1%}"
        lines.append(f"{point.series} | {point.label} | {times} | {ratios}")
    return table(
        "Series | Row | Measured µs | Predicted µs | Error | Pipe ratios in %, measured/predicted", lines
    )


def plotted(points: list[Point], pattern: str) -> plot.Series:
    series: plot.Series = defaultdict(list)
    for point in points:
        series[re.sub(pattern, "", point.series)].append((point.measured, point.predicted))
    return series


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--aicsim", type=Path, default=ROOT / "build/bin/aicsim")
    program, published = parser.parse_args().aicsim, rows.read(rows.PUBLISHED)
    cases = sorted(filter(None, map(benchmarks.benchmark_of, published.kernels)), key=lambda b: b.row["arch"])
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        running = pool.map(lambda case: benchmark_point(case, program), cases)
        instructions = [point for arch in ARCHES for point in instruction_points(arch, published.of(arch))]
        fitted = list(running)
    held_out = validation_points()
    tables = {
        "instructions": instruction_summary(instructions),
        "fitted": kernel_summary(fitted),
        "held out": kernel_summary(held_out),
        "rows": kernel_rows([point for series in by_series(held_out + fitted).values() for point in series]),
    }
    page = PAGE.read_text()
    for name, text in tables.items():
        start = page.index(f"<!-- {name} -->\n") + len(f"<!-- {name} -->\n")
        page = f"{page[:start]}{text}\n{page[page.index('<!-- end -->', start):]}"
    PAGE.write_text(page)
    panels = {
        "Instructions on silicon, cycles": plotted([p for p in instructions if "silicon" in p.series], ",.*"),
        "Ascend C kernels (fitted), µs": plotted(fitted, r"^\w+ "),
        "PTO kernels (held out), µs": plotted(held_out, ",.*"),
    }
    PAGE.with_suffix(".svg").write_text(plot.scatter(panels))


if __name__ == "__main__":
    main()
