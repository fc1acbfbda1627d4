"""Runs PTO-ISA kernels for the Ascend AICore on NumPy arrays and torch tensors, and judges them.

result = aicsim.Kernel("add.cpp").launch(out, x, 4096, blocks=4)
assert result.verdict == "clean", result.text
"""

from aicsim.kernel import Kernel
from aicsim.native import Error
from aicsim.result import Finding, KernelError, Location, PipeTime, Result

__all__ = ["Error", "Finding", "Kernel", "KernelError", "Location", "PipeTime", "Result"]
