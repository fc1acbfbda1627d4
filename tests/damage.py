"""Checks a race's witness by running the command that it prints."""

import shlex

import numpy as np


def replay(aicsim, witness):
    """The element that the witness names, as its command saves it."""
    (aicsim.folder / "got.npy").unlink(missing_ok=True)
    run = aicsim(*shlex.split(witness["command"])[1:])
    assert run.status == 1 or "warning" in run.output, run.output
    return float(np.load(aicsim.folder / "got.npy").reshape(-1)[witness["index"]])
