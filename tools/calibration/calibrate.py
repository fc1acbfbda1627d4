#!/usr/bin/python3
"""Fits a chip's figures to measurements in CSV. docs/timing-model.md describes the files.

  calibrate.py mine.csv --base 910B3 --out mine.json    a file for `aicsim run --chip mine.json`
  calibrate.py --built-in                               models/targets, from the published measurements
"""

import argparse
import sys
from pathlib import Path

import instruction_fit
import kit_fit
import machine_figures
import rows
from benchmarks import benchmark_of
from chips import ROOT, Entries, Target, to_text, values_of
from instruction_model import sample_of
from kernel_fit import KernelFit
from rows import CalibrationError, Measurements, Row

ARCHES = ("a2a3", "a5")
# The published kernel rows name a product line. These parts have its clock and cores.
PARTS = {"A2": "910B1", "A2 (1850 MHz)": "910B1", "A2 or A3": "910_9392"}


def part_of(target: Target, row: Row) -> str:
    return PARTS.get(row["chip"], target.default_part)


def stated_figures(measurements: Measurements) -> Entries:
    """What machine.csv says of the target as a whole."""
    stated = machine_figures.figures_from(measurements.machine)
    return {name: figure for name, figure in stated.items() if name not in machine_figures.OF_A_PART}


def fit_instructions_of_target(target: Target, measurements: Measurements) -> None:
    stated = stated_figures(measurements)
    target.figures.update(stated)
    for part, figures in target.parts.items():
        own = machine_figures.figures_from([row for row in measurements.machine if row["chip"] == part])
        figures.update({name: own[name] for name in machine_figures.OF_A_PART})
    base = values_of(target.figures)
    by_group: dict[str, dict[str, Entries]] = {}
    for (group, chip), samples in instruction_fit.groups_of(measurements.instructions, base, True).items():
        by_group.setdefault(group, {})[chip] = instruction_fit.fit(samples, base, frozenset(stated))
    for group, by_chip in by_group.items():
        # Parts that nobody measured get the faster fit: only that one agrees with the copy benchmarks.
        rate = f"{group}.bytes_per_cycle"
        fastest = max(by_chip.values(), key=lambda figures: values_of(figures).get(rate, 0))
        target.figures.update(fastest)
        for chip, figures in by_chip.items():
            if figures is not fastest:
                target.parts[chip].update(figures)


def fit_built_in(arch: str, program: Path | None) -> None:
    target, measurements = Target(arch), rows.read(rows.PUBLISHED).of(arch)
    fit_instructions_of_target(target, measurements)
    if program:
        benchmarks = filter(None, map(benchmark_of, measurements.kernels))
        cases = [(benchmark, target.values(part_of(target, benchmark.row))) for benchmark in benchmarks]
        target.figures.update(KernelFit(program, cases, set(stated_figures(measurements))).solve())
    target.save()
    print(f"wrote {target.path}")


def fit_own(target: Target, base: str, measurements: Measurements, program: Path | None) -> Entries:
    """Every row counts as a measurement of the one chip."""
    figures = machine_figures.figures_from(measurements.machine)
    stated, values = frozenset(figures), target.values(base) | values_of(figures)
    used = sum(map(machine_figures.is_usable, measurements.machine))
    for samples in instruction_fit.groups_of(measurements.instructions, values, False).values():
        figures |= instruction_fit.fit(samples, values, stated)
        used += len(samples)
    for row in measurements.instructions:
        if not sample_of(row, values):
            print(f"{row.place}: skipped '{row['instruction']}', which is not one operation of the model")
    benchmarks = list(filter(None, map(benchmark_of, measurements.kernels)))
    if benchmarks and program:
        cases = [(each, values | values_of(figures)) for each in benchmarks]
        figures |= KernelFit(program, cases, set(figures)).solve()
        used += len(benchmarks)
    if program and target.arch == "a2a3":
        probed, count = kit_fit.fit(program, measurements.probes, values | values_of(figures))
        figures |= probed
        used += count
    if not used:
        raise CalibrationError(f"no row for {target.arch} is one that the model can be fitted to")
    total = sum(map(len, vars(measurements).values()))
    print(f"fitted {len(figures)} figures to {used} of the {total} rows for {target.arch}")
    return figures


def write_own(arguments: argparse.Namespace, program: Path | None) -> None:
    measurements = rows.read(arguments.measurements)
    arches = [arch for arch in ARCHES if measurements.of(arch) != Measurements()]
    if not arguments.arch and len(arches) != 1:
        raise CalibrationError(
            "the rows are of both targets: choose with --arch" if arches else "there is no row"
        )
    target = Target(arguments.arch or arches[0])
    base = arguments.base or target.default_part
    figures = fit_own(target, base, measurements.of(target.arch), program)
    chip = {"format": target.file["format"], "arch": target.arch, "base": base, "figures": figures}
    try:
        arguments.out.write_text(to_text(chip))
    except OSError as error:
        raise CalibrationError(f"cannot write {arguments.out}: {error.strerror}") from error


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("measurements", nargs="*", type=Path, metavar="CSV")
    parser.add_argument("--out", type=Path, help="the chip file to write")
    parser.add_argument("--arch", choices=ARCHES, help="the target, where the rows are of both")
    parser.add_argument("--base", help="the chip that supplies all other figures")
    parser.add_argument("--built-in", action="store_true", help="rewrite models/targets")
    parser.add_argument("--no-kernels", action="store_true", help="skip the kernel rows, which take minutes")
    parser.add_argument("--aicsim", type=Path, default=ROOT / "build/bin/aicsim", help="runs the kernel rows")
    arguments = parser.parse_args()
    own = [arguments.measurements, arguments.out]
    if any(own + [arguments.base]) if arguments.built_in else not all(own):
        parser.error("give either CSV files and --out, or --built-in")
    program = None if arguments.no_kernels else arguments.aicsim
    try:
        if arguments.built_in:
            for arch in [arguments.arch] if arguments.arch else ARCHES:
                fit_built_in(arch, program)
        else:
            write_own(arguments, program)
    except CalibrationError as error:
        print(f"calibrate: {error}", file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
