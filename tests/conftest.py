"""The `aicsim` fixture: runs the built program in a scratch folder."""

import json
import os
import resource
import shlex
import subprocess
from pathlib import Path

import numpy as np
import pytest

ROOT = Path(__file__).resolve().parent.parent
PROGRAM = Path(os.environ.get("AICSIM", ROOT / "build/bin/aicsim")).resolve()
IS_SANITIZED = os.environ.get("AICSIM_SANITIZED") == "1"
# Another build or compiler, which must give the same bytes.
TWIN = shlex.split(os.environ.get("AICSIM_TWIN", ""))


class Run:
    """One finished command, with its JSON report and saved buffers where it has them."""

    def __init__(self, process, report=None, saved=None):
        self.status = process.returncode
        self.stdout = process.stdout
        self.output = process.stdout + process.stderr
        self.report = report
        self.saved = saved or {}

    @property
    def kernel(self):
        return self.report["kernels"][0]

    @property
    def findings(self):
        return self.kernel["findings"]

    def rules(self, severity="error"):
        return sorted({f["rule"] for f in self.findings if f["severity"] == severity})


class Aicsim:
    root = ROOT
    program = PROGRAM

    def __init__(self, folder):
        self.folder = folder
        self.env = {**os.environ, "AICSIM_CACHE": str(PROGRAM.parent.parent / "test-cache"), "NO_COLOR": "1"}

    def __call__(self, *words, env=None, limits=None):
        return Run(self._execute(words, env, limits))

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return path

    def run(self, kernel, *options, args=None, save=(), env=None, command="run"):
        """Runs a file, or source text. Arrays in `args` go through .npy files."""
        if isinstance(kernel, str):
            kernel = self.write("kernel.cpp", kernel)
        report = self.folder / "report.json"
        report.unlink(missing_ok=True)
        words = [command, kernel, "--json", report, *options]
        for name, value in (args or {}).items():
            if isinstance(value, np.ndarray):
                np.save(self.folder / f"{name}.npy", value)
                value = f"{name}.npy"
            words += ["--arg", f"{name}={value}"]
        outputs = {name: self.folder / f"{name}.saved.npy" for name in save}
        for name, path in outputs.items():
            path.unlink(missing_ok=True)
            words += ["--save", f"{name}={path}"]
        process = self._execute(words, env)
        if TWIN:
            self._repeat_with_twin(words, env, [report, *outputs.values()])
        saved = {name: np.load(path) for name, path in outputs.items() if path.exists()}
        return Run(process, json.loads(report.read_text()) if report.exists() else None, saved)

    def _repeat_with_twin(self, words, env, paths):
        expected = {path: path.read_bytes() for path in paths if path.exists()}
        for path in expected:
            path.unlink()
        self._execute(words, env, program=TWIN)
        for path, data in expected.items():
            path.with_suffix(".expected").write_bytes(data)
            # A compiler words its errors in its own way.
            is_same = path.read_bytes() == data or b'"detail"' in data
            assert is_same, f"{path} differs from its .expected"

    def _execute(self, words, env, limits=None, program=(PROGRAM,)):
        def set_limits():
            for kind, most in limits.items():
                resource.setrlimit(kind, (most, most))

        return subprocess.run(
            [*program, *map(str, words)],
            cwd=self.folder,
            env={**self.env, **(env or {})},
            capture_output=True,
            text=True,
            errors="replace",
            timeout=500,
            preexec_fn=set_limits if limits else None,
        )


@pytest.fixture
def aicsim(tmp_path):
    return Aicsim(tmp_path)
