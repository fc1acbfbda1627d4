"""The faults of a launch, found by comparing every pair of accesses."""

import json
from collections import defaultdict
from functools import cache
from itertools import combinations

import numpy as np

from .graph import END, INNER, START, Graph, flag_of, moment, signals_to


def read_dump(path):
    instructions = [json.loads(line) for line in path.read_text().splitlines()[1:]]
    return instructions, {op["core"]: (op["block"], op["kind"], op["subblock"]) for op in instructions}


def shape_of(access):
    return access["begin"], access["bytes"], tuple(map(tuple, access["repeats"]))


@cache
def starts_of(shape):
    starts = np.array([shape[0]])
    for count, stride in shape[2]:
        starts = np.add.outer(np.arange(count) * stride, starts).ravel()
    return np.sort(starts)


@cache
def share_a_byte(a, b):
    mine, theirs = starts_of(a), starts_of(b)
    return bool(np.any(np.searchsorted(theirs, mine + a[1]) > np.searchsorted(theirs + b[1], mine, "right")))


def writes(access):
    return access["kind"] in ("write", "atomic")


def touches(op, access, writing):
    return any(writes(other) == writing and shape_of(other) == shape_of(access) for other in op["accesses"])


class Judge:
    """`races` maps (rule, lines) to a severity; `faults` holds the other rules that are broken."""

    def __init__(self, instructions, cores, arch, runtime_drains=True):
        self.graph = Graph(instructions, cores, arch)
        self.races = {}
        self.faults = set()
        self._judge_pairs()
        self._judge_flags()
        self._judge_addresses()
        if not all(self.graph.happens(op) for op in self.graph.ops):
            self.faults.add("deadlock")
        elif not runtime_drains:
            self._judge_exit()

    @property
    def errors(self):
        return self.faults | {rule for (rule, _), severity in self.races.items() if severity == "error"}

    def _accesses(self):
        for op in self.graph.ops:
            if self.graph.happens(op):
                yield from ((op, access) for access in op.get("accesses", []) if access["bytes"] > 0)

    def _judge_pairs(self):
        by_memory = defaultdict(lambda: defaultdict(list))
        for op, access in self._accesses():
            if writes(access) or access["role"] != "padding":
                by_memory[access["memory"], access["owner"]][shape_of(access)].append((op, access))
        for by_shape in by_memory.values():
            pairs = [pair for alike in by_shape.values() for pair in combinations(alike, 2)]
            for a, b in combinations(by_shape, 2):
                if share_a_byte(a, b):
                    pairs += [(first, second) for first in by_shape[a] for second in by_shape[b]]
            for pair in pairs:
                self._judge_pair(*sorted(pair, key=lambda touch: touch[0]["number"]))

    def _judge_pair(self, first, second):
        (a, a_access), (b, b_access) = first, second
        exempt = a_access["role"] == b_access["role"] in ("scratch", "padding")
        exempt |= a_access["kind"] == b_access["kind"] == "atomic"
        is_signal = signals_to(a_access, b_access) or signals_to(b_access, a_access)
        exempt |= a["core"] != b["core"] and is_signal
        if a is b or exempt or not (writes(a_access) or writes(b_access)):
            return
        if severity := self._severity(first, second):
            rule = "race" if a["core"] == b["core"] else "cross-core-race"
            key = rule, frozenset((a["line"], b["line"]))
            self.races[key] = min(self.races.get(key, severity), severity)

    def _ordered(self, first, second):
        (a, a_access), (b, b_access) = first, second
        ends = INNER if a.get("inner_barrier") and a_access.get("before_barrier") else END
        starts = INNER if b.get("inner_barrier") and b_access.get("after_barrier") else START
        return self.graph.precedes(moment(a, ends), moment(b, starts))

    def _severity(self, first, second):
        (a, a_access), (b, b_access) = first, second
        if self._ordered(first, second):
            if a["pipe"] != "S" or b["pipe"] == "S" or not writes(a_access) or a_access["memory"] == "GM":
                return None
            if self._fenced(a, b):
                return None
            return "error" if b["pipe"] == "V" and not writes(b_access) else "warning"
        if self._ordered(second, first):
            return None
        pipes = (a["pipe"], b["pipe"]) if a["core"] == b["core"] else None
        if pipes == ("V", "V"):
            return self._vector_chain(first, second)
        if pipes == ("M", "M"):
            size = b["matmul"]
            large = -(-size["m"] // 16) * -(-size["n"] // 16) >= 10
            return "warning" if not size["accumulates"] else None if large else "error"
        if pipes == ("FIX", "FIX") and b_access["memory"] == "Scaling" and not writes(b_access):
            return "warning"
        on_chip = all(access["memory"] != "GM" for access in a["accesses"])
        if pipes and pipes[0] == pipes[1] and on_chip and writes(a_access) and writes(b_access):
            return "warning"
        return "error"

    def _fenced(self, write, later):
        drains = [(op, op) for op in self.graph.ops if op["op"] == "barrier-all"]
        drains += [(op, op) for op in self.graph.ops if op["op"] == "data-barrier" and op["mode"] in (0, 2)]
        return any(
            (fence["core"], fence["pipe"]) == (write["core"], "S")
            and fence["order"] > write["order"]
            and self.graph.precedes(moment(wait, START), moment(later, START))
            for fence, wait in self.graph.signals + drains
        )

    def _vector_chain(self, first, second):
        (a, a_access), (b, b_access) = first, second
        pieces = len(starts_of(shape_of(a_access))) * -(-a_access["bytes"] // 256)
        if a.get("vector_repeats", 0) < 16 or pieces < 4:
            between = self.graph.ops[a["number"] + 1 : b["number"]]
            repeats = sum(op.get("vector_repeats", 0) for op in between if op["pipe"] == "V")
            return "warning" if repeats >= 16 else "error"
        exact = shape_of(a_access) == shape_of(b_access)
        return None if exact and touches(a, a_access, True) and touches(b, b_access, False) else "warning"

    def _judge_flags(self):
        histories = defaultdict(list)
        for op in self.graph.ops:
            if op["op"] in ("set", "wait") and self._issued(op):
                histories[flag_of(op)].append(op["op"])
                if op["id"] > 7:
                    self.faults.add("event-pool-overflow")
        stuck = {op["core"] for op in self.graph.ops if not self.graph.happens(op)}
        for (core, _, _), history in histories.items():
            for end in range(1, len(history)):
                pending = history[:end].count("set") > history[:end].count("wait")
                if pending and history[end - 1] == history[end] == "set":
                    self.faults.add("event-reuse")
            if core not in stuck and history.count("set") > history.count("wait"):
                self.faults.add("event-leak")

    def _issued(self, op):
        earlier = self.graph.ops[op["number"] - op["order"] : op["number"]]
        last_scalar = next((other for other in reversed(earlier) if other["pipe"] == "S"), None)
        return last_scalar is None or self.graph.happens(last_scalar)

    def _judge_addresses(self):
        for _, access in self._accesses():
            if access["begin"] % access.get("alignment", 1):
                self.faults.add("ub-misaligned" if access["memory"] == "UB" else "misaligned")

    def _judge_exit(self):
        last_scalar = {op["core"]: op for op in self.graph.ops if op["pipe"] == "S"}
        for op, access in self._accesses():
            if access["memory"] == "GM" and writes(access) and op["pipe"] != "S":
                last = last_scalar.get(op["core"])
                if last is None or not self.graph.precedes(moment(op, END), moment(last, END)):
                    self.faults.add("unfinished-store")
