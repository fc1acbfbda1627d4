#!/usr/bin/python3
"""Measures the timing model's error, and rewrites the tables and the plot of docs/timing-accuracy.md."""

import argparse
import csv
import itertools
import os
import re
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from statistics import mean

import benchmarks
import instruction_fit
import plot
import rows
from calibrate import ARCHES, part_of, stated_figures
from chips import ROOT, Target, values_of

PAGE = ROOT / "docs" / "timing-accuracy.md"
# The published PTO kernels are not ours to ship, so what aicsim predicts for them is recorded here.
VALIDATION = Path(__file__).parent / "validation.csv"
EQUIVALENTS = Path(__file__).parent / "equivalents.csv"
DISTINCT = 1.1


@dataclass
class Point:
    series: str
    label: str
    measured: float
    predicted: float
    measured_ratios: dict[str, float]
    predicted_ratios: dict[str, float]
    recorded: dict[str, str] = field(default_factory=dict)  # its row of validation.csv

    @property
    def error(self) -> float:
        return self.predicted / self.measured - 1

    def cell(self, column: str) -> float:
        return float(self.recorded[column])

    @property
    def is_in_range(self) -> bool:
        return self.cell("low_us") <= self.measured <= self.cell("high_us")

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
            Point(
                row["series"],
                row["row"],
                float(row["measured_us"]),
                float(row["predicted_us"]),
                ratios(row["measured_ratios"]),
                ratios(row["predicted_ratios"]),
                row,
            )
            for row in csv.DictReader(file)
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


def published_summary(points: list[Point]) -> str:
    lines = []
    for name, series in [*by_series(points).items(), ("All", points)]:
        first = mean(abs(point.cell("first_us") / point.measured - 1) for point in series)
        width = mean((point.cell("high_us") - point.cell("low_us")) / point.predicted / 2 for point in series)
        gaps = [100 * gap for point in series for gap in point.ratio_gaps()]
        cells = [name, str(len(series)), mean_error(series), f"{mean(point.error for point in series):+.1%}"]
        cells += [f"{first:.1%}", f"{sum(point.is_in_range for point in series)}, at ±{width:.0%}"]
        lines.append(" | ".join([*cells, f"{mean(gaps):.1f}" if gaps else ""]))
    return table(
        "Family | Rows | Error | Signed | First run | Rows in range | Pipe ratios, points off", lines
    )


def write_rows(points: list[Point]) -> None:
    def cell(ratios: dict[str, float], keys: dict[str, float]) -> str:
        return ";".join(f"{key}={ratios[key]:.3f}" for key in keys)

    with EQUIVALENTS.open("w", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(
            ["series", "row", "measured_us", "predicted_us", "measured_ratios", "predicted_ratios"]
        )
        for point in points:
            ratios = [
                cell(each, point.measured_ratios) for each in (point.measured_ratios, point.predicted_ratios)
            ]
            writer.writerow([point.series, point.label, point.measured, round(point.predicted, 1), *ratios])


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
    write_rows(fitted)
    recorded = validation_points()
    held_out = [point for point in recorded if point.recorded["use"] == "validate"]
    tables = {
        "instructions": instruction_summary(instructions),
        "fitted": kernel_summary(fitted),
        "held out": published_summary(held_out),
        "published and fitted": published_summary(
            [point for point in recorded if point.recorded["use"] == "fit"]
        ),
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
    PAGE.with_name("timing.svg").write_text(plot.scatter(panels))


if __name__ == "__main__":
    main()
