"""Table-driven tests of instructions whose operands come from GM and go back to it.

A case is a list of statements, each followed by a full barrier. Its arrays are GM pointers of the same
name, and afterwards each must hold what `expect` gives, or else what it held before. All cases share one
kernel.
"""

from dataclasses import dataclass, field

import numpy as np

from tile_cases import U8, c_name, finding_faults, wide

PRELUDE = """\
#include <pto/pto-inst.hpp>
using namespace pto;
constexpr auto Vec = TileType::Vec, Mat = TileType::Mat;
constexpr auto Z = BLayout::RowMajor, N = BLayout::ColMajor;
template <TileType L, class T, int R, int C, int VR = R, int VC = C, PadValue P = PadValue::Null>
using Nd = Tile<L, T, R, C, Z, VR, VC, SLayout::NoneBox, 512, P>;
template <TileType L, class T, int R, int C, int VR = R, int VC = C, PadValue P = PadValue::Null>
using Dn = Tile<L, T, R, C, N, VR, VC, SLayout::NoneBox, 512, P>;
template <TileType L, class T, int R, int C, int VR = R, int VC = C>
using Nz = Tile<L, T, R, C, N, VR, VC, SLayout::RowMajor>;
template <TileType L, class T, int R, int C, int VR = R, int VC = C>
using Zn = Tile<L, T, R, C, Z, VR, VC, SLayout::ColMajor>;
template <Layout L, class T>
AICORE auto gm(T* p, Shape<-1, -1, -1, -1, -1> shape, Stride<-1, -1, -1, -1, -1> s) {
    return GlobalTensor<T, Shape<-1, -1, -1, -1, -1>, Stride<-1, -1, -1, -1, -1>, L>(p, shape, s);
}
template <class T> AICORE auto nd(T* p, int rows, int cols, int pitch = 0) {
    return gm<Layout::ND>(p, {1, 1, 1, rows, cols}, {1, 1, 1, pitch ? pitch : cols, 1});
}
template <class T> AICORE auto dn(T* p, int rows, int cols) {
    return gm<Layout::DN>(p, {1, 1, 1, rows, cols}, {1, 1, 1, 1, rows});
}
template <class T> AICORE auto nz(T* p, int rows, int cols, int c0 = 32 / sizeof(T)) {
    return gm<Layout::NZ>(p, {1, cols / c0, rows / 16, 16, c0}, {rows * cols, rows * c0, 16 * c0, c0, 1});
}
template <class T> AICORE T at(int address) { T tile; TASSIGN(tile, address); return tile; }
extern "C" __global__ AICORE void cases(__gm__ uint8_t* data) {""".splitlines()


@dataclass
class Case:
    name: str
    statements: list
    arrays: dict
    expect: dict = field(default_factory=dict)
    errors: tuple = ()
    warnings: tuple = ()

    def __str__(self):
        return self.name


def to_nz(matrix, width=None):
    """The elements in the order of an NZ tile, whose fractals are 32 bytes wide unless told otherwise."""
    rows, cols = matrix.shape
    width = width or 32 // matrix.itemsize
    return matrix.reshape(rows, cols // width, width).transpose(1, 0, 2).copy()


def pasted(into, part, row=0, col=0):
    result = into.copy()
    result[row:row + part.shape[0], col:col + part.shape[1]] = part
    return result


class Program:
    def __init__(self, cases):
        self.lines = list(PRELUDE)
        self.data = bytearray()
        self.case_at_line = {}
        self.placed = []
        for case in cases:
            pointers = [self._place(case, name, array) for name, array in case.arrays.items()]
            steps = [f"{statement}; pipe_barrier(PIPE_ALL);" for statement in case.statements]
            self.lines.append(" ".join(["{", *pointers, *steps, "}"]))
            self.case_at_line[len(self.lines)] = case
        self.lines.append("}")

    def _place(self, case, name, array):
        offset = len(self.data)
        self.placed.append((case, name, offset))
        self.data += array.tobytes().ljust(-(-array.nbytes // 64) * 64, b"\0")
        return f"auto* {name} = (__gm__ {c_name(array.dtype)}*)(data + {offset});"

    def value_faults(self, data):
        for case, name, offset in self.placed:
            before = case.arrays[name]
            wanted = case.expect.get(name, before)
            if wanted is None:
                continue
            assert (wanted.dtype, wanted.size) == (before.dtype, before.size), f"{case}: bad {name}"
            got = np.frombuffer(data, wanted.dtype, wanted.size, offset).reshape(wanted.shape)
            bits = f"u{got.itemsize}"
            wrong = np.argwhere(got.view(bits) != np.ascontiguousarray(wanted).view(bits))
            if len(wrong):
                at = tuple(wrong[0])
                first = f"{name}{list(at)} is {wide(got)[at]}, not {wide(wanted)[at]}"
                yield f"{case}: {len(wrong)} wrong; {first}"


def check(aicsim, arch, core, cases):
    """Fails with a list of the cases whose values or findings are wrong. An expected None is not compared."""
    program = Program(cases)
    run = aicsim.run("\n".join(program.lines), "--arch", arch, "--core", core,
                     args={"data": np.frombuffer(program.data, U8)}, save=["data"])
    assert run.status in (0, 1) and "data" in run.saved, run.output
    faults = [*finding_faults(program, run.findings), *program.value_faults(run.saved["data"].tobytes())]
    assert not faults, "\n".join(faults)
    return run
