"""Random kernels, each as source text and as the instructions that the hardware's rules say it issues."""

import random

PREAMBLE = """\
#include <pto/pto-inst.hpp>
using namespace pto;
using Vec = Tile<TileType::Vec, float, 16, 64, BLayout::RowMajor, -1, -1>;
using Gm = GlobalTensor<float, Shape<1, 1, 1, -1, -1>, Stride<1, 1, 1, 64, 1>>;
template <int N> using Mat =
    Tile<TileType::Mat, float, N, N, BLayout::ColMajor, N, N, SLayout::RowMajor, 512>;
template <class T> T& kept(const T& value) { return const_cast<T&>(value); }
template <class T> T at(T tile, int address) { TASSIGN(tile, address); return tile; }
#define VEC(address, rows, cols) kept(at(Vec(rows, cols), address))
#define GM(offset, rows, cols) kept(Gm(gm + (offset) / 4, Shape<1, 1, 1, -1, -1>(rows, cols)))
#define MAT(address, n) kept(at(Mat<n>(), address))
#define LEFT(address, n) kept(at(TileLeft<float, n, n>(), address))
#define RIGHT(address, n) kept(at(TileRight<float, n, n>(), address))
#define ACC(address, n) kept(at(TileAcc<float, n, n>(), address))
// Each way leads through other calls, so that the body's sites are new.
template <class Body> void go(int way, Body body, int forks = 6) {
    if (forks == 0) return body();
    if (way % 2) go(way / 2, body, forks - 1); else go(way / 2, body, forks - 1);
}
extern "C" __global__ AICORE void random_programs(__gm__ float* gm, int32_t n, int32_t ways) {
    const int core = get_block_idx() * 2 + get_subblockid();
""".splitlines()

PITCH = 256
PIPES = {"vector": ["S", "V", "MTE2", "MTE3"], "cube": ["M", "MTE1", "MTE2", "FIX"]}


class Place:
    """Rows of bytes at an address that may move with the trip of the loop."""

    def __init__(self, memory, base, step, rows, width):
        self.memory, self.base, self.step, self.rows, self.width = memory, base, step, rows, width
        self.period = 64 if memory == "GM" else 3

    def __str__(self):
        return f"{self.base} + trip % {self.period} * {self.step}"

    def access(self, kind, core, trip):
        whole = self.width == PITCH or self.rows == 1
        return {
            "kind": kind,
            "role": "data",
            "memory": self.memory,
            "owner": "gm" if self.memory == "GM" else core,
            "begin": self.base + trip % self.period * self.step,
            "bytes": self.width * self.rows if whole else self.width,
            "repeats": [] if whole else [[self.rows, PITCH]],
        }


class Statement:
    def __init__(self, text, pipe, op="data", reads=(), writes=(), **fields):
        self.text, self.reads, self.writes = text, reads, writes
        self.fields = {"pipe": pipe, "op": op, **fields}

    def instruction(self, core, trip):
        accesses = [place.access("read", core, trip) for place in self.reads]
        accesses += [place.access("write", core, trip) for place in self.writes]
        return {**self.fields, "core": core, "accesses": accesses}


class Writer:
    """Draws the statements of one program."""

    def __init__(self, rng, arch):
        self.rng, self.arch = rng, arch

    def rows(self, memory, rows, cols):
        base = self.rng.choice([0, 0, 32, 128, 512, 4096, 4096, 8192] + [1 << 16, 1 << 17] * (memory == "GM"))
        return Place(memory, base, self.rng.choice([0, 0, 32, 1024]), rows, cols * 4)

    def square(self, memory, n):
        return Place(memory, self.rng.choice([0, 1024, 16384]), self.rng.choice([0, 1024]), 1, n * n * 4)

    def vector_work(self):
        rows, cols = self.rng.choice([(1, 8), (2, 8), (4, 32), (2, 64), (16, 64), (16, 64)])
        a, b, gm = self.rows("UB", rows, cols), self.rows("UB", rows, cols), self.rows("GM", rows, cols)
        tile_a, tile_b, tensor = (
            f"VEC({a}, {rows}, {cols})",
            f"VEC({b}, {rows}, {cols})",
            f"GM({gm}, {rows}, {cols})",
        )
        word = self.rows("UB", 1, 1)
        multiply = Statement(
            f"TMULS({tile_a}, {tile_b}, 2.0f);", "V", reads=[b], writes=[a], vector_repeats=rows
        )
        return self.rng.choice(
            [
                Statement(f"TLOAD({tile_a}, {tensor});", "MTE2", reads=[gm], writes=[a]),
                Statement(f"TSTORE({tensor}, {tile_a});", "MTE3", reads=[a], writes=[gm]),
                multiply,
                multiply,
                Statement(f"(void)VEC({word}, 1, 8).GetValue(0);", "S", reads=[word]),
                Statement(f"VEC({word}, 1, 8).SetValue(0, 1.0f);", "S", writes=[word]),
            ]
        )

    def cube_work(self):
        n = self.rng.choice([16, 64])
        mat, left, right, acc = (self.square(memory, n) for memory in ("L1", "L0A", "L0B", "L0C"))
        gm = self.rows("GM", n, n)
        factors = f"LEFT({left}, {n}), RIGHT({right}, {n})"
        adds = self.rng.random() < 0.6
        call = f"TMATMUL_ACC(ACC({acc}, {n}), " if adds else "TMATMUL("
        size = {"m": n, "n": n, "accumulates": adds}
        matmul = Statement(
            f"{call}ACC({acc}, {n}), {factors});", "M", reads=[left, right], writes=[acc], matmul=size
        )
        return self.rng.choice(
            [
                Statement(f"TLOAD(MAT({mat}, {n}), GM({gm}, {n}, {n}));", "MTE2", reads=[gm], writes=[mat]),
                Statement(f"TMOV(LEFT({left}, {n}), MAT({mat}, {n}));", "MTE1", reads=[mat], writes=[left]),
                Statement(
                    f"TMOV(RIGHT({right}, {n}), MAT({mat}, {n}));", "MTE1", reads=[mat], writes=[right]
                ),
                matmul,
                matmul,
                Statement(f"TSTORE(GM({gm}, {n}, {n}), ACC({acc}, {n}));", "FIX", reads=[acc], writes=[gm]),
            ]
        )

    def insert(self, body, statement, first=0):
        place = self.rng.randint(first, len(body))
        body.insert(place, statement)
        return place

    def add_flag_pair(self, body, kind):
        source, target = self.rng.sample(PIPES[kind], 2)
        event = self.rng.randrange(8)
        arguments = f"(PIPE_{source}, PIPE_{target}, EVENT_ID{event});"
        place = self.insert(body, Statement("set_flag" + arguments, source, "set", peer=target, id=event))
        wait = Statement("wait_flag" + arguments, target, "wait", peer=source, id=event)
        luck = self.rng.random()
        if luck < 0.6:
            body.insert(place + 1, wait)
        elif luck < 0.99:
            self.insert(body, wait, place + 1 if luck < 0.95 else 0)

    def add_barrier(self, body, kind):
        pipe = self.rng.choice(
            [p for p in PIPES[kind] if p != "S" and (p, self.arch) != ("V", "a5")] + ["ALL"]
        )
        fields = ("S", "barrier-all") if pipe == "ALL" else (pipe, "barrier")
        self.insert(body, Statement(f"pipe_barrier(PIPE_{pipe});", *fields))

    def body(self, kind, length):
        body = [self.vector_work() if kind == "vector" else self.cube_work() for _ in range(length)]
        for _ in range(self.rng.randint(0, 2 * length)):
            self.add_flag_pair(body, kind)
        for _ in range(self.rng.randint(0, length // 2)):
            self.add_barrier(body, kind)
        return body

    def add_handshake(self, bodies, cores, flag):
        """One cross-core flag, set and awaited by the cores that its mode calls for."""
        mode, block = self.rng.choice([0, 1, 2, 2]), self.rng.randrange(2)
        kind = "vector" if mode == 1 else self.rng.choice(list(PIPES))
        near = {core: k for core, (b, k, _) in cores.items() if b == block or mode == 0}
        senders = [core for core, k in near.items() if k == kind]
        receivers = [core for core in near if core not in senders] if mode == 2 else senders
        places = {}
        for core in senders:
            pipe = self.rng.choice([p for p in PIPES[kind] if p != "S"])
            text = f"ffts_cross_core_sync(PIPE_{pipe}, {1 | mode << 4 | flag << 8});"
            places[core] = (
                self.insert(bodies[core], Statement(text, pipe, "cross-set", mode=mode, id=flag)) + 1
            )
        for core in receivers:
            pipe = self.rng.choice(PIPES[cores[core][1]]) if self.arch == "a5" else "S"
            text = f"wait_flag_dev(PIPE_{pipe}, {flag});" if self.arch == "a5" else f"wait_flag_dev({flag});"
            self.insert(bodies[core], Statement(text, pipe, "cross-wait", id=flag), places.get(core, 0))

    def add_intra_block_flag(self, bodies, cores, flag):
        cube = self.rng.choice([0, 3])
        subblock = self.rng.randrange(2)
        ends = [(cube, flag + 16 * subblock), (cube + 1 + subblock, flag)]
        self.rng.shuffle(ends)
        for (core, own_id), verb in zip(ends, ("set", "wait")):
            pipe = self.rng.choice(PIPES[cores[core][1]])
            text = f"{verb}_intra_block(PIPE_{pipe}, {own_id});"
            self.insert(bodies[core], Statement(text, pipe, f"intra-{verb}", id=own_id))


class RandomKernel:
    """One source file whose argument `n` chooses among `count` programs.

    With `ways` at 1 their loops repeat their calls. With 64, no call comes twice.
    """

    def __init__(self, seed, count, arch, mixed, trips=(1, 3)):
        self.trips = trips
        places = [(b, k, s) for b in range(2) for k, s in (("cube", 0), ("vector", 0), ("vector", 1))]
        self.cores = dict(enumerate(places if mixed else [(0, "vector", 0)]))
        self.lines = list(PREAMBLE)
        writer = Writer(random.Random(seed), arch)
        self.programs = [self._add_program(writer, n, mixed) for n in range(count)]
        self.source = "\n".join(self.lines + ["}", ""])

    def _add_program(self, writer, n, mixed):
        length = writer.rng.randint(2, 4 if mixed else 9)
        bodies = {core: writer.body(kind, length) for core, (_, kind, _) in self.cores.items()}
        for flag in range(writer.rng.randint(1, 4) if mixed else 0):
            intra = writer.arch == "a5" and writer.rng.random() < 0.4
            (writer.add_intra_block_flag if intra else writer.add_handshake)(bodies, self.cores, flag)
        trips = writer.rng.randint(*self.trips)
        return [op for core, body in bodies.items() for op in self._add_loop(n, core, body, trips)]

    def _add_loop(self, n, core, body, trips):
        block, kind, subblock = self.cores[core]
        self.lines.append(f"#ifdef __DAV_{'VEC' if kind == 'vector' else 'CUBE'}__")
        self.lines.append(f"if (n == {n} && core == {block * 2 + subblock})")
        self.lines.append(f"for (int trip = 0; trip < {trips}; ++trip) go(trip % ways, [&] {{")
        first = len(self.lines) + 1
        self.lines += [statement.text for statement in body] + ["});", "#endif"]
        issued = [(trip, place) for trip in range(trips) for place in range(len(body))]
        return [
            {**body[place].instruction(core, trip), "line": first + place, "order": order}
            for order, (trip, place) in enumerate(issued)
        ]
