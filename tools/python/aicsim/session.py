"""Runs recorded calls through `aicsim program`, and turns its verdict into a test's outcome."""

import json
import os
import re
import shutil
import subprocess
import tempfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import NoReturn, Optional

import pytest

from aicsim import native
from aicsim.recording import Call, Json, Recording, Region


def find_aicsim() -> str:
    program = os.environ.get("AICSIM") or str(native.program())
    if not shutil.which(program):
        raise pytest.UsageError(f"--aicsim cannot run {program}, which AICSIM names")
    return program


def leave_to_simpler(what: str) -> NoReturn:
    pytest.skip(f"aicsim stands in for simpler's runtime, and has no {what}")


@dataclass
class Session:
    program: str
    options: list[str]
    computes_values: bool
    kept: Optional[Path]
    checkout: Optional[Path]
    test: str = "run"
    runs: int = 0
    # What generate_args has made, by address.
    names: dict[int, str] = field(default_factory=dict)
    invented_types: dict[int, int] = field(default_factory=dict)

    def begin_test(self, name: str) -> None:
        self.test, self.runs = re.sub(r"[^\w.-]+", "_", name)[-200:], 0

    def region(self, address: int, size: int) -> Region:
        return Region(address, size, self.names.get(address, ""), self.invented_types.get(address))

    def run(self, header: Json, calls: list[Call], device: list[Region], options: list[str]) -> None:
        folder = self._new_folder()
        recording = Recording(calls, device, folder)
        path = recording.write({**header, "simpler": str(self.checkout)} if self.checkout else header)
        report = folder / "report.json"
        values = [] if self.computes_values else ["--values", "off"]
        process = subprocess.run(
            [self.program, "program", path, "--json", report, *values, *options, *self.options],
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
        )
        if process.returncode != 0:
            self._fail(process.stdout, report)
        print(process.stdout, end="")
        if self.computes_values:
            recording.read_results()
        if not self.kept:
            shutil.rmtree(folder)

    def _new_folder(self) -> Path:
        if not self.kept:
            return Path(tempfile.mkdtemp(prefix="aicsim-"))
        self.runs += 1
        folder = self.kept / f"{self.test}.{self.runs}"
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "report.json").unlink(missing_ok=True)
        return folder

    @staticmethod
    def _fail(output: str, report: Path) -> NoReturn:
        """A test may expect the runtime's own errors. It cannot catch a finding."""
        if report.exists():
            result = json.loads(report.read_bytes())["kernels"][0]
            has_error = any(finding["severity"] == "error" for finding in result["findings"])
            if not has_error and result.get("obstacle", {}).get("cause") == "fatal":
                raise RuntimeError(output)
        pytest.fail(output, pytrace=False)
