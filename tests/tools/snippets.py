"""Pieces that the kernels in this folder's tests share."""

PRELUDE = """#include <pto/pto-inst.hpp>
using namespace pto;
using Row = Tile<TileType::Vec, float, 1, 64>;
using RowGm = GlobalTensor<float, pto::Shape<1, 1, 1, 1, 64>, pto::Stride<64, 64, 64, 64, 1>>;
"""

SIMPLER = PRELUDE + '#include "tensor.h"\n#include "intrinsic.h"\n'


def line_of(source, mark):
    """The number of the only line that holds `mark`."""
    (number,) = [i for i, line in enumerate(source.splitlines(), 1) if mark in line]
    return number


def lines_of(finding):
    return {location["line"] for location in finding["locations"]}
