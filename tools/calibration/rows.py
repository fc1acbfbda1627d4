"""Measurements in CSV. The header of a file says which kind it holds."""

import csv
import io
import math
from dataclasses import dataclass, field
from pathlib import Path

PUBLISHED = sorted((Path(__file__).parent / "measurements").glob("*.csv"))

COLUMNS = {
    "instructions": {"arch", "instruction", "cycles"},
    "machine": {"arch", "quantity", "value"},
    "kernels": {"arch", "kernel", "parameters", "blocks", "microseconds", "language"},
    "probes": {"probe", "microseconds"},
}
# The profiler's names for those columns.
SYNONYMS = {"op name": "probe", "task duration(us)": "microseconds"}


class CalibrationError(Exception):
    """Input that cannot be used, with the cause."""


@dataclass
class Row:
    """The cells of one line, along with the `key=value` items of its `extra` and `parameters`."""

    place: str
    cells: dict[str, str]

    def __getitem__(self, key: str) -> str:
        return self.cells.get(key, "")

    def number(self, key: str) -> float:
        try:
            value = float(self[key])
        except ValueError:
            value = math.nan
        if not 0 < value < math.inf:
            raise CalibrationError(f"{self.place}: {key} must be a positive number, not '{self[key]}'")
        return value


@dataclass
class Measurements:
    instructions: list[Row] = field(default_factory=list)
    machine: list[Row] = field(default_factory=list)
    kernels: list[Row] = field(default_factory=list)
    probes: list[Row] = field(default_factory=list)

    def of(self, arch: str) -> "Measurements":
        kinds = (self.instructions, self.machine, self.kernels, self.probes)
        return Measurements(*([row for row in rows if row["arch"] == arch] for rows in kinds))


def items_of(cell: str) -> dict[str, str]:
    pairs = (item.partition("=") for item in cell.split(";"))
    return {key.strip(): value.strip() for key, _, value in pairs if key.strip()}


def _text_of(path: Path) -> str:
    try:
        data = path.read_bytes()
    except OSError as error:
        raise CalibrationError(f"cannot read {path}: {error.strerror}") from error
    is_wide = data[:2] in (b"\xff\xfe", b"\xfe\xff")
    return data.decode("utf-16" if is_wide else "utf-8-sig", errors="replace")


def _read_into(measurements: Measurements, path: Path) -> None:
    text = _text_of(path).lstrip("\r\n")
    delimiter = max(",;\t", key=text.partition("\n")[0].count)
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    header = [name.strip().lower() for name in next(reader, [])]
    header = [SYNONYMS.get(name, name) for name in header]
    kind = next((kind for kind, columns in COLUMNS.items() if columns <= set(header)), None)
    if kind is None:
        choices = "; or ".join(", ".join(sorted(columns)) for columns in COLUMNS.values())
        raise CalibrationError(f"{path}: the header needs the columns {choices}")
    for line in reader:
        if not "".join(line).strip():
            continue
        place = f"{path}:{reader.line_num}"
        if "".join(line[len(header) :]).strip():
            raise CalibrationError(f"{place}: more cells than the header has columns")
        cells = {name: cell.strip() for name, cell in zip(header, line)}
        if kind == "probes":
            cells.setdefault("arch", "a2a3")
        if cells.get("arch") not in ("a2a3", "a5"):
            raise CalibrationError(f"{place}: arch must be a2a3 or a5")
        items = items_of(cells.get("extra", "")) | items_of(cells.get("parameters", ""))
        getattr(measurements, kind).append(Row(place, items | {k: v for k, v in cells.items() if v}))


def read(paths: list[Path]) -> Measurements:
    measurements = Measurements()
    for path in paths:
        try:
            _read_into(measurements, path)
        except csv.Error as error:
            raise CalibrationError(f"{path}: {error}") from error
    return measurements
