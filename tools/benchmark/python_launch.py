"""Prints the seconds that one launch of small.cpp takes from Python, on arrays of so many elements."""

import statistics
import sys
import timeit
from importlib import import_module

import workloads

import aicsim


def main() -> None:
    numpy = import_module("numpy")
    arrays = [numpy.zeros(int(sys.argv[1]), "float32") for _ in range(3)]
    kernel = aicsim.Kernel(workloads.KERNELS / "small.cpp")
    print(
        statistics.median(timeit.repeat(lambda: kernel.launch(*arrays, workloads.TILE), number=1, repeat=500))
    )


if __name__ == "__main__":
    main()
