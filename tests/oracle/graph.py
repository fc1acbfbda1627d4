"""The happens-before graph of a launch, built from each core's instructions in program order.

Instructions are dictionaries in the form that `--dump` writes. Each has four moments: its start, its inner
barrier, its end, and the moment when it and all before it on its pipe have ended.
"""

from collections import defaultdict
from graphlib import CycleError, TopologicalSorter

START, INNER, END, DRAINED = range(4)
NEVER = -1
LARGEST_SIGNAL = 512
FRACTAL = 1024


def moment(op, which):
    return 4 * op["number"] + which


def flag_of(op):
    pair = (op["pipe"], op["peer"]) if op["op"] == "set" else (op["peer"], op["pipe"])
    return op["core"], pair, op["id"] % 8


def span_of(access):
    reach = sum((n - 1) * s for n, s in access["repeats"])
    return range(access["begin"], access["begin"] + access["bytes"] + reach)


def signals_to(write, look):
    """Whether a write of another core is one that the look of a poll may be waiting for."""
    mine, theirs = span_of(write), span_of(look)
    is_small_write = write["kind"] in ("write", "atomic") and len(mine) <= LARGEST_SIGNAL
    same_buffer = (write["memory"], write["owner"]) == (look["memory"], look["owner"])
    is_watched = look["kind"] == "poll" and is_small_write and same_buffer
    return is_watched and mine[0] <= theirs[-1] and theirs[0] <= mine[-1]


class Graph:
    def __init__(self, instructions, cores, arch):
        """`cores` maps each core to its (block, kind, subblock)."""
        ordered = sorted(instructions, key=lambda op: (op["core"], op["order"]))
        self.ops = [{**op, "number": number} for number, op in enumerate(ordered)]
        self.cores = cores
        self.before = defaultdict(set)
        self.signals = []
        self._order_pipes(arch)
        self._match_signals()
        self._match_locks()
        self._match_unit_flags()
        self._match_polls()
        self._close()

    def happens(self, op, which=START):
        return moment(op, which) in self.ancestors

    def precedes(self, earlier, later):
        return bool(self.ancestors[later] >> earlier & 1)

    def _order_pipes(self, arch):
        last = {}
        for op in self.ops:
            start, inner, end, drained = (moment(op, which) for which in range(4))
            core, pipe = op["core"], op["pipe"]
            self.before[start] |= set()
            self.before[inner].add(start)
            self.before[end].add(inner)
            self.before[drained].add(end)
            if (core, "S") in last:
                self.before[start].add(moment(last[core, "S"], END))
            if previous := last.get((core, pipe)):
                self.before[start].add(moment(previous, INNER))
                self.before[drained].add(moment(previous, DRAINED))
                if op["op"] == "barrier" or (pipe == "V" and arch == "a5"):
                    self.before[start].add(moment(previous, DRAINED))
                if op.get("inner_barrier"):
                    self.before[inner].add(moment(previous, DRAINED))
            if op["op"] == "barrier-all":
                others = [o for (c, p), o in last.items() if c == core and p != "DMA"]
                self.before[start] |= {moment(other, DRAINED) for other in others}
            last[core, pipe] = op

    def _match_signals(self):
        sets, waits = defaultdict(list), defaultdict(list)
        for op in self.ops:
            if op["op"] == "set":
                sets[flag_of(op), op["core"]].append(op)
            elif op["op"] == "wait":
                waits[flag_of(op)].append(op)
            elif op["op"] in ("cross-set", "intra-set"):
                for channel in self._channels_of(op):
                    sets[channel, op["core"]].append(op)
            elif op["op"] in ("cross-wait", "intra-wait"):
                waits[op["core"], op["op"], op["id"]].append(op)
        for channel, waiting in waits.items():
            senders = self._senders(channel, sets)
            for turn, wait in enumerate(waiting):
                for sender in senders:
                    sent = sets.get((channel, sender), [])
                    signal = moment(sent[turn], DRAINED) if turn < len(sent) else NEVER
                    self.before[moment(wait, START)].add(signal)
                    self.signals += [(op, wait) for op in sent[turn : turn + 1]]

    def _match_locks(self):
        released = {}
        for op in self.ops:
            lock = op["core"], op.get("id")
            if op["op"] == "release-buffer":
                released[lock] = op
            elif op["op"] == "get-buffer" and lock in released and released[lock]["pipe"] != op["pipe"]:
                self.before[moment(op, START)].add(moment(released[lock], DRAINED))

    def _match_unit_flags(self):
        """M and FIX take turns on each fractal of L0C, M first. A final instruction ends a turn."""
        finals = defaultdict(list)
        uses = []
        for op in self.ops:
            spans = [span_of(access) for access in op.get("accesses", []) if access["memory"] == "L0C"]
            fractals = {at for span in spans for at in range(span[0] // FRACTAL, span[-1] // FRACTAL + 1)}
            for fractal in fractals if "unit_flag" in op else ():
                own = finals[op["core"], fractal, op["pipe"] == "M"]
                uses.append((op, fractal, len(own)))
                own += [op] * (op["unit_flag"] == "final")
        for op, fractal, turn in uses:
            others = finals[op["core"], fractal, op["pipe"] != "M"]
            if (awaited := turn - (op["pipe"] == "M")) >= 0:
                signal = moment(others[awaited], DRAINED) if awaited < len(others) else NEVER
                self.before[moment(op, START)].add(signal)

    def _match_polls(self):
        """A core's last look at a word sees the other cores' writes to it. So each word may signal once."""
        accesses = [(op, access) for op in self.ops for access in op.get("accesses", []) if access["bytes"]]
        looks = {
            (op["core"], at["owner"], at["begin"]): (op, at) for op, at in accesses if at["kind"] == "poll"
        }
        for poll, look in looks.values():
            for op, write in accesses:
                if op["core"] != poll["core"] and signals_to(write, look):
                    self.before[moment(poll, START)].add(moment(op, END))

    def _group(self, op):
        """The cores that must all set a cross-core flag, and the cores that then receive it."""
        block, kind, _ = self.cores[op["core"]]
        same = [c for c, (b, k, _) in self.cores.items() if k == kind and (b == block or op["mode"] == 0)]
        other = [c for c, (b, k, _) in self.cores.items() if k != kind and b == block]
        return same, other if op["mode"] == 2 else same

    def _channels_of(self, op):
        if op["op"] == "cross-set":
            return [(core, "cross-wait", op["id"]) for core in self._group(op)[1]]
        block, kind, subblock = self.cores[op["core"]]
        wanted = (block, "vector", op["id"] // 16) if kind == "cube" else (block, "cube", 0)
        their_id = op["id"] % 16 if kind == "cube" else op["id"] + 16 * subblock
        return [(core, "intra-wait", their_id) for core, place in self.cores.items() if place == wanted]

    def _senders(self, channel, sets):
        sent = [ops[0] for (known, _), ops in sets.items() if known == channel]
        if not sent:
            return [None]
        return self._group(sent[0])[0] if sent[0]["op"] == "cross-set" else [sent[0]["core"]]

    def _close(self):
        """Gives each moment that can come the set of all before it, itself included, as bits."""
        self.ancestors = {}
        sorter = TopologicalSorter(self.before)
        try:
            sorter.prepare()
        except CycleError:
            pass
        while ready := [node for node in sorter.get_ready() if node != NEVER]:
            for node in ready:
                bits = 1 << node
                for earlier in self.before[node]:
                    bits |= self.ancestors[earlier]
                self.ancestors[node] = bits
            sorter.done(*ready)
