"""What a launch has shown."""

import json
from dataclasses import dataclass, field
from typing import Any, Literal, Optional

from aicsim.native import Error

Verdict = Literal["clean", "faulty", "incomplete"]
Severity = Literal["error", "warning", "note"]


@dataclass(frozen=True)
class Location:
    file: str
    line: int
    label: str = field(repr=False)
    text: str = field(repr=False)

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


@dataclass(frozen=True, repr=False)
class Finding:
    rule: str
    severity: Severity
    message: str
    locations: tuple[Location, ...]
    notes: tuple[str, ...]
    fix: str

    def __repr__(self) -> str:
        place = f" at {self.locations[0]}" if self.locations else ""
        return f"<{self.severity}[{self.rule}]{place}: {self.message}>"


@dataclass(frozen=True)
class PipeTime:
    core: str
    pipe: str
    busy: int
    stalled: int
    instructions: int


def _finding(fields: dict[str, Any]) -> Finding:
    locations = tuple(
        Location(place["file"], place["line"], place.get("label", ""), place.get("text", ""))
        for place in fields["locations"]
    )
    notes = tuple(fields.get("notes", ()))
    return Finding(
        fields["rule"], fields["severity"], fields["message"], locations, notes, fields.get("fix", "")
    )


class Result:
    """`text` and `report` are what `aicsim run` prints and what its --json writes."""

    def __init__(self, text: str, report: bytes) -> None:
        self.text = text
        self.report: dict[str, Any] = json.loads(report)
        self._kernel = kernel = self.report["kernels"][0]
        self.verdict: Verdict = kernel["verdict"]
        self.findings: list[Finding] = [_finding(fields) for fields in kernel["findings"]]
        self.reason: Optional[str] = kernel.get("obstacle", {}).get("reason")
        self.instructions: int = kernel["instructions"]
        self.cycles: int = kernel.get("timing", {}).get("cycles", 0)
        self.microseconds: float = kernel.get("timing", {}).get("microseconds", 0.0)

    @property
    def errors(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.severity == "error"]

    @property
    def pipes(self) -> list[PipeTime]:
        """Those that ran an instruction. Times are in cycles."""
        return [
            PipeTime(core["name"], name, pipe["busy"], pipe["stalled"], pipe["instructions"])
            for core in self._kernel.get("timing", {}).get("cores", ())
            for name, pipe in core["pipes"].items()
            if pipe["instructions"] > 0
        ]

    @property
    def has_crashed(self) -> bool:
        return bool(self._kernel.get("obstacle", {}).get("cause") == "crash")

    def __repr__(self) -> str:
        details = [*map(repr, self.findings), *([self.reason] if self.reason else [])]
        head = f"<Result of {self._kernel['entry']}: {self.verdict}, {self.cycles:,} cycles"
        return "\n  ".join([head, *details]) + ">"


class KernelError(Error):
    """A kernel has crashed, or has gone past the end of an array or a memory."""

    def __init__(self, result: Result) -> None:
        super().__init__(result)
        self.result = result

    def __str__(self) -> str:
        return self.result.text
