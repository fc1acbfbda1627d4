"""Runs our PTO equivalent of an Ascend C row of kernels.csv."""

import json
import math
import subprocess
import tempfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from chips import Values
from rows import CalibrationError, Row, items_of

KERNELS = Path(__file__).parent / "kernels"
PIPES = {
    "vector": "V",
    "scalar": "S",
    "cube": "M",
    "mte1": "MTE1",
    "mte2": "MTE2",
    "mte3": "MTE3",
    "fixpipe": "FIX",
}


@dataclass
class Benchmark:
    row: Row
    series: str
    label: str
    defines: dict[str, int]
    core: str = "vector"
    bypasses_l2: bool = False
    # A steady loop that would take long is cut to this fraction, and its time scaled up again.
    shortened: int = 1

    def measured_ratios(self) -> dict[str, float]:
        stated = items_of(self.row["pipe_ratios"])
        return {key: float(stated[key]) for key in PIPES if key in stated}

    def measured_start_up(self) -> float | None:
        """In µs. A core that only loads is starting up whenever MTE2 is idle."""
        stated = Row(self.row.place, items_of(self.row["pipe_ratios"]))
        if not (self.series.startswith("copy") and stated["mte2"] and stated["mte2_us"]):
            return None
        return stated.number("mte2_us") * (1 / stated.number("mte2") - 1)

    def clusters(self) -> int:
        return math.ceil(self.row.number("blocks") / (1 if self.core == "cube" else 2))


@dataclass
class Prediction:
    microseconds: float
    ratios: dict[str, float] = field(default_factory=dict)


def _shape(row: Row, key: str) -> list[int]:
    try:
        return [int(extent) for extent in row[key].split("x")]
    except ValueError:
        raise CalibrationError(f"{row.place}: {key} must be a shape such as 64x256") from None


def _add(row: Row) -> Benchmark:
    style = row["style"]
    rows, cols = _shape(row, "add")
    alone = row.number("blocks") == 1
    shortened = 4096 if "scalar" in style else 16 if alone else 1
    defines = {
        "TOTAL": rows * cols // shortened,
        "TILE": int(row.number("elements_per_copy")),
        "BUFFERS": 2 if "double" in style else 1,
        "GAP": 256 * ("no bank conflict" in style and row.number("elements_per_copy") % 256 == 0),
        # The ratios of a lone core add up to more than one, and those of the other single buffers do not.
        "SERIAL": int(not alone),
        "ON_S": int("scalar" in style),
    }
    label = f"{style}, {defines['TILE']} elements"
    return Benchmark(row, "add", label, defines, bypasses_l2="bypass" in style, shortened=shortened)


def _copy(row: Row) -> Benchmark:
    pattern, to_l1 = row["pattern"], "l1" in row["copy"]
    (rows, cols), (tile_rows, tile_cols) = _shape(row, "tensor"), _shape(row, "tile")
    shortened = 32 if tile_rows == 1 else 1
    defines = {
        "ROWS": rows // shortened,
        "COLS": cols,
        "TILE_ROWS": tile_rows,
        "TILE_COLS": tile_cols,
        "TO_L1": int(to_l1),
        "SLICES": 4 if "quarter" in pattern else 1,
        "PASSES": 4 if "4 times" in pattern else 1,
        "EVERY_CORE": int("every core" in pattern),
        "STAGGERED": int("staggered" in pattern),
    }
    label = f"{row['tile']} of {row['tensor']}, {pattern}"
    # The original turns L2 off where every core reads the same matrix.
    series, core = ("copy to L1", "cube") if to_l1 else ("copy to UB", "vector")
    return Benchmark(row, series, label, defines, core, "every core" in pattern, shortened)


def _matmul(row: Row) -> Benchmark:
    size, base_m = int(row.number("m")), _shape(row, "base")[0]
    cores_across = int(row.number("blocks")) // 4
    defines = {
        "SIZE": size,
        "BASE_M": base_m,
        "STEP_A": 1024 // base_m,
        "CORE_M": size // (8 if row["l2_split"] == "1" else 4),
        "CORE_N": -(-size // (256 * cores_across)) * 256,
    }
    return Benchmark(row, "matmul", f"{size} cubed, L2 split {row['l2_split']}", defines, "cube")


def benchmark_of(row: Row) -> Benchmark | None:
    """None for a row that has no equivalent here. PTO rows have none: they are kept for validation."""
    if row["language"] != "ascendc":
        return None
    for key, make in (("add", _add), ("copy", _copy), ("base", _matmul)):
        if row[key]:
            return make(row)
    return None


def simulate(program: Path, source: Path, options: list[str], figures: Values, place: str) -> dict[str, Any]:
    """The kernel's part of the JSON report."""
    with tempfile.TemporaryDirectory() as folder:
        chip, report = Path(folder, "chip.json"), Path(folder, "report.json")
        chip.write_text(json.dumps({"figures": figures}))
        command = [str(program), "run", str(source), *options]
        command += ["--chip", str(chip), "--json", str(report), "--timeout", "600"]
        try:
            process = subprocess.run(
                command, capture_output=True, encoding="utf-8", errors="replace", check=False
            )
        except OSError as error:
            raise CalibrationError(f"cannot run {program}: {error.strerror}") from error
        kernel: dict[str, Any] = json.loads(report.read_bytes())["kernels"][0] if report.exists() else {}
    if "explanation" not in kernel:
        raise CalibrationError(f"{place}: the run failed:\n{process.stdout}{process.stderr}")
    return kernel


def run(program: Path, benchmark: Benchmark, values: Values) -> Prediction:
    row = benchmark.row
    options = ["--arch", row["arch"], "--core", benchmark.core, "--blocks", row["blocks"]]
    options += ["--values", "on" if benchmark.defines.get("ON_S") else "off"]
    options += [f"-D{name}={value}" for name, value in benchmark.defines.items()]
    figures = values | {"memory.reads_bypass_l2": benchmark.bypasses_l2}
    kernel = simulate(program, KERNELS / f"{benchmark.series.split()[0]}.cpp", options, figures, row.place)
    return prediction_of(kernel, values, benchmark)


def prediction_of(kernel: dict[str, Any], values: Values, benchmark: Benchmark | None = None) -> Prediction:
    """A kernel of a JSON report as the device's profiler would show it, for the cores of its first kind."""
    balance = kernel["explanation"]["balance"][0]
    cores = kernel["timing"]["cores"][: balance["used"]]
    clusters = len(cores) if balance["core"] == "AIC" else (len(cores) + 1) // 2
    start_up = values["launch.per_cluster"] * (clusters - 1)
    ready = values["launch.overhead"] + start_up
    scale = benchmark.shortened if benchmark else 1
    # The profiler divides by the mean time of a core, which includes the core's start-up.
    working = balance["mean"] - ready - values["launch.per_core"] * (len(cores) - 1) / 2
    core_cycles = len(cores) * (working + start_up / scale)
    # It counts FIX as busy while that waits on unit flags, which is all that our matmul's FIX waits on.
    counted = {"S": "issuing", "FIX": "stalled" if benchmark else ""}
    ratios = {}
    for key, pipe in PIPES.items():
        times = [core["pipes"][pipe] for core in cores]
        ratios[key] = sum(time["busy"] + time.get(counted.get(pipe), 0) for time in times) / core_cycles
    return Prediction((ready + (kernel["timing"]["cycles"] - ready) * scale) / values["clock_mhz"], ratios)
