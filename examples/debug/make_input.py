"""Writes x.npy: sixteen rows, of which the last three are padding."""

from importlib import import_module

numpy = import_module("numpy")
x = numpy.linspace(1, 2, 16 * 256, dtype="float32").reshape(16, 256)
x[13:] = 0
numpy.save("x.npy", x)
