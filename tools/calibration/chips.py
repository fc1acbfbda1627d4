"""The files in models/targets."""

import json
from pathlib import Path
from typing import Any

from rows import CalibrationError

ROOT = Path(__file__).resolve().parents[2]

Values = dict[str, float]
Entries = dict[str, dict[str, Any]]


def entry(value: float, basis: str, origin: str) -> dict[str, Any]:
    short = value if value == int(value) else float(f"{value:.4g}")
    return {"value": int(short) if short == int(short) else short, "basis": basis, "origin": origin}


def values_of(entries: Entries) -> Values:
    return {name: figure["value"] for name, figure in entries.items()}


def to_text(value: Any, depth: int = 0) -> str:
    """JSON with a figure on each line, so that a new fit shows as a readable diff."""
    if not isinstance(value, dict) or not value or "value" in value:
        return json.dumps(value)
    indent = "  " * depth
    lines = ",\n".join(
        f"{indent}  {json.dumps(key)}: {to_text(item, depth + 1)}" for key, item in value.items()
    )
    return f"{{\n{lines}\n{indent}}}" + ("" if depth else "\n")


class Target:
    def __init__(self, arch: str) -> None:
        self.arch = arch
        self.path = ROOT / "models" / "targets" / f"{arch}.json"
        self.file = json.loads(self.path.read_text())
        self.figures: Entries = self.file["figures"]
        self.parts: dict[str, Entries] = self.file["parts"]
        self.default_part: str = self.file["default_part"]

    def values(self, part: str) -> Values:
        if part not in self.parts:
            raise CalibrationError(f"{self.arch} has no chip {part}; its chips are {', '.join(self.parts)}")
        return values_of(self.figures | self.parts[part])

    def save(self) -> None:
        self.path.write_text(to_text(self.file))
