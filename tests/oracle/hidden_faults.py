"""Hides a fault behind a random condition on a kernel's inputs, and counts how many `check` finds.

    python3 -m oracle.hidden_faults [--count 500] [--seed 1] [--keep FOLDER]

Each kernel is clean with -DFIXED. Its conditions are made to hold together, on values that aicsim is not
told.
"""

import argparse
import json
import random
import subprocess
import tempfile
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

HEAD = """#include <pto/pto-inst.hpp>
using namespace pto;
using Row = Tile<TileType::Vec, float, 1, 64>;
using Gm = GlobalTensor<float, Shape<1, 1, 1, 1, 64>, Stride<64, 64, 64, 64, 1>>;
#define PASS(a, b) \\
    do { set_flag(PIPE_##a, PIPE_##b, EVENT_ID0); wait_flag(PIPE_##a, PIPE_##b, EVENT_ID0); } while (0)
#ifdef FIXED
constexpr bool kFixed = true;
#else
constexpr bool kFixed = false;
#endif
"""
WIDTHS = {
    "uint8_t": 8,
    "int8_t": 7,
    "uint16_t": 16,
    "int16_t": 15,
    "uint32_t": 32,
    "int32_t": 31,
    "uint64_t": 64,
}


@dataclass
class Kernel:
    rng: random.Random
    name: str
    types: list = field(default_factory=list)
    parameters: list = field(default_factory=list)
    setup: list = field(default_factory=list)
    integers: list = field(default_factory=list)

    def fresh(self, stem):
        return f"{stem}{len(self.parameters)}_{len(self.setup)}"

    def parameter(self, kind, stem="p"):
        name = self.fresh(stem)
        self.parameters.append(f"{kind} {name}")
        return name

    def integer(self):
        """An input and its hidden value. Several conditions may test the same one."""
        if not self.integers or self.rng.random() < 0.7:
            kind = self.rng.choice(["int32_t", "uint32_t", "int64_t"])
            self.integers.append(
                (self.parameter(kind, "n"), self.rng.randrange(1 << self.rng.randint(4, 20)))
            )
        return self.rng.choice(self.integers)

    def word(self):
        kind = self.rng.choice(["uint8_t", "uint32_t", "uint32_t", "uint64_t"])
        if self.rng.random() < 0.3:
            return *self.integer(), 20
        return self.parameter(kind, "flags"), self.rng.getrandbits(WIDTHS[kind]), WIDTHS[kind]

    def bits(self):
        name, value, width = self.word()
        bit, shift = self.rng.randrange(width), self.rng.randrange(width - 3)
        mask = self.rng.getrandbits(width) & self.rng.getrandbits(width) | 1 << bit
        return self.rng.choice(
            [
                f"({name} & {1 << bit:#x}ull) {'!=' if value >> bit & 1 else '=='} 0",
                f"{'' if value >> bit & 1 else '!'}({name} >> {bit} & 1)",
                f"({name} >> {shift} & 7) == {value >> shift & 7}",
                f"({name} & {mask:#x}ull) == {value & mask:#x}ull",
            ]
        )

    def remainder(self):
        name, value = self.integer()
        modulus, unit = self.rng.choice([3, 5, 7, 12, 24, 64, 100, 128, 1000]), self.rng.choice([8, 16, 48])
        return self.rng.choice(
            [
                f"{name} % {modulus} == {value % modulus}",
                f"({name} + {unit}) % {modulus} == {(value + unit) % modulus}",
                f"{name} / {unit} % {min(modulus, 12)} == {value // unit % min(modulus, 12)}",
            ]
        )

    def key(self):
        value = self.rng.getrandbits(self.rng.choice([30, 45, 64]))
        return f"{self.parameter('uint64_t', 'key')} == {value}ull"

    def label(self):
        kind = self.rng.choice(["int32_t", "uint32_t", "uint64_t"])
        start, stride = self.rng.getrandbits(self.rng.choice([3, 12, 27])), self.rng.choice([1, 10, 1000])
        labels = [start + stride * i for i in range(self.rng.randint(2, 7))]
        name, path = self.parameter(kind, "mode"), self.fresh("path")
        cases = " ".join(f"case {label}: {path} = {i + 1}; break;" for i, label in enumerate(labels))
        self.setup.append(f"int {path} = 0; switch ({name}) {{ {cases} default: break; }}")
        return f"{path} == {self.rng.randint(1, len(labels))}"

    def booleans(self):
        names = [self.parameter("bool", "on") for _ in range(self.rng.randint(1, 3))]
        return (
            "(" + self.rng.choice([" && ", " & "]).join(self.rng.choice(["", "!"]) + n for n in names) + ")"
        )

    def float_test(self, name):
        value = self.rng.choice([0.0, 1.0, -1.0, 0.125, 2.5, 1e-6, 448.0, round(self.rng.uniform(-9, 9), 2)])
        return self.rng.choice(
            [
                f"{name} == {value}f",
                f"{name} < {value}f",
                f"{name} > {value}f",
                f"({name} > {value}f && {name} < {value + 0.25}f)",
                f"{name} * 2.0f > {value}f",
            ]
        )

    def real(self):
        return self.float_test(self.parameter(self.rng.choice(["float", "float", "double"]), "scale"))

    def null(self):
        name = self.parameter("__gm__ float*", "bias")
        return self.rng.choice([f"{name} == nullptr", f"!{name}"])

    def entry_test(self, table):
        entry = f"{table}[{self.rng.randrange(12)}]"
        return self.rng.choice(
            [f"{entry} < 0", f"{entry} == -1", f"{entry} == {self.rng.randrange(2, 5000)}"]
        )

    def negative(self):
        if self.rng.random() < 0.5:
            return self.entry_test(self.parameter("__gm__ int32_t*", "rows"))
        return self.parameter("int32_t", "index") + self.rng.choice([" < 0", " == -1", " <= -100"])

    def address(self):
        return self.entry_test(f"reinterpret_cast<__gm__ int32_t*>({self.parameter('uint64_t', 'table')})")

    def member(self):
        kinds = [self.rng.choice([*WIDTHS, "float", "bool"]) for _ in range(self.rng.randint(3, 8))]
        record, source = f"{self.name}_{self.fresh('Tiling')}", self.parameter("__gm__ uint8_t*", "tiling")
        self.types.append(f"struct {record} {{ {' '.join(f'{k} m{i};' for i, k in enumerate(kinds))} }};")
        local = self.fresh("t")
        copy = "for (unsigned i = 0; i < sizeof({0}) / sizeof({1}); ++i) "
        copy += "(({1}*)&{2})[i] = ((__gm__ {1}*){3})[i];"
        ways = [
            f"const __gm__ {record}& {local} = *reinterpret_cast<__gm__ {record}*>({source});",
            f"const {record} {local} = *reinterpret_cast<__gm__ {record}*>({source});",
            f"{record} {local}; " + copy.format(record, "uint8_t", local, source),
        ]
        self.setup.append(self.rng.choice(ways))
        tests = []
        for i in self.rng.sample(range(len(kinds)), self.rng.randint(1, 2)):
            name = f"{local}.m{i}"
            if kinds[i] in WIDTHS:
                value = self.rng.getrandbits(self.rng.randint(2, WIDTHS[kinds[i]]))
                tests.append(
                    self.rng.choice([f"{name} == {value}u", f"{name} == {value}u", f"{name} >= {value}u"])
                )
            else:
                tests.append(
                    self.float_test(name) if kinds[i] == "float" else self.rng.choice(["", "!"]) + name
                )
        return "(" + " && ".join(tests) + ")"


KINDS = ["bits", "remainder", "key", "label", "booleans", "real", "null", "negative", "address", "member"]


def guarded(rng, conditions):
    """Statements that leave `rare` true only if all the conditions hold."""
    way = rng.randrange(4)
    if way == 0:
        return f"const bool rare = {' && '.join(conditions)};"
    if way == 1:
        return "bool rare = false; " + " ".join(f"if ({c})" for c in conditions) + " rare = true;"
    if way == 2:
        return "bool rare = true; " + " ".join(f"if (!({c})) rare = false;" for c in conditions)
    kept = " ".join(f"const bool c{i} = {c};" for i, c in enumerate(conditions))
    return f"{kept} const bool rare = {' && '.join(f'c{i}' for i in range(len(conditions)))};"


# None has a line of its own that only the rare inputs reach.
FAULTS = [
    "TLOAD(a, src); if (kFixed || !rare) PASS(MTE2, V); TABS(b, a); PASS(V, MTE3); TSTORE(dst, b);",
    "TLOAD(a, src); PASS(MTE2, V); TABS(b, a); if (kFixed || !rare) PASS(V, MTE3); TSTORE(dst, b);",
    "TLOAD(a, src); set_flag(PIPE_MTE2, PIPE_S, EVENT_ID1); PASS(MTE2, MTE3); TSTORE(dst, a); "
    "if (kFixed || !rare) wait_flag(PIPE_MTE2, PIPE_S, EVENT_ID1);",
    "for (int i = 0; i < trips / 64; ++i) { Gm to(out + i * 64); "
    "TLOAD(a, src); PASS(MTE2, MTE3); TSTORE(to, a); "
    "if (kFixed || !rare) PASS(MTE3, MTE2); }",
]


def make_kernel(seed, number):
    """The name, the kinds of condition and the source."""
    rng = random.Random(f"{seed} {number}")
    kernel = Kernel(rng, f"k{number}")
    kinds = [rng.choice(KINDS) for _ in range(rng.randint(1, 3))]
    conditions = [getattr(kernel, kind)() for kind in kinds]
    parameters = ", ".join(["__gm__ float* out", "__gm__ float* x", "int32_t trips", *kernel.parameters])
    body = [
        "Row a, b; TASSIGN(a, 0); TASSIGN(b, 256); Gm src(x), dst(out);",
        *kernel.setup,
        guarded(rng, conditions),
        *rng.choice(FAULTS).replace("; T", ";\nT").splitlines(),
    ]
    head = f'extern "C" __global__ AICORE void {kernel.name}({parameters}) {{'
    return kernel.name, kinds, "\n".join([*kernel.types, head, *("    " + line for line in body), "}\n"])


def verdicts(program, folder, *options, env=None):
    report = subprocess.run(
        [program, "check", folder, "--json", "-", *options], capture_output=True, env=env
    ).stdout
    return {kernel["entry"]: kernel["verdict"] for kernel in json.loads(report)["kernels"]}


def try_kernels(program, folder, seed, count, env=None):
    """The kernels, the names of those whose fault was missed, and of those whose twin is not clean."""
    kernels = [make_kernel(seed, number) for number in range(count)]
    for first in range(0, count, 25):
        (folder / f"from_{first}.cpp").write_text(HEAD + "".join(k[2] for k in kernels[first:][:25]))
    faulty, twins = verdicts(program, folder, env=env), verdicts(program, folder, "-DFIXED", env=env)
    names = [kernel[0] for kernel in kernels]
    return kernels, [n for n in names if faulty[n] != "faulty"], [n for n in names if twins[n] != "clean"]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", default=Path(__file__).parents[2] / "build/bin/aicsim")
    parser.add_argument("--count", type=int, default=500)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--keep", type=Path, help="a folder for the kernels")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        kernels, missed, alarms = try_kernels(
            given.program, given.keep or Path(scratch), given.seed, given.count
        )
    for name, kinds, source in kernels:
        if name in missed or name in alarms:
            print("missed:" if name in missed else "twin not clean:", *kinds, "\n" + source)
    print("conditions:", dict(sorted(Counter(kind for kernel in kernels for kind in kernel[1]).items())))
    print(f"found {given.count - len(missed)} of {given.count}; {len(alarms)} fixed twins are not clean")


if __name__ == "__main__":
    main()
