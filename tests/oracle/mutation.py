"""Breaks kernels one change at a time, and compares aicsim's verdicts with the oracle's.

    python3 -m oracle.mutation [--command check] [--kinds pair,barrier] [--each N] KERNEL...
"""

import argparse
import json
import os
import random
import re
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

from .graph import Graph
from .judge import Judge, read_dump

KINDS = ["pair", "barrier", "pipe", "id", "address"]
SYNC_CALL = re.compile(r"\b(set_flag|wait_flag|pipe_barrier)\s*\([^;]*\)\s*;")
ASSIGNMENT = re.compile(r"(\bTASSIGN\s*\(\s*\w+\s*,)([^;]*)\)\s*;")
OTHER_PIPE = {
    "V": "MTE3",
    "MTE3": "MTE2",
    "MTE2": "S",
    "S": "MTE2",
    "M": "MTE1",
    "MTE1": "MTE2",
    "FIX": "MTE1",
}
MOST_INSTRUCTIONS = 4000


class Subject:
    """A kernel, and a twin beside it that holds each mutant in turn, so that both find the same headers."""

    def __init__(self, program, path, options, scratch):
        self.program, self.options, self.scratch = program, options, Path(scratch)
        self.lines = path.read_text().splitlines()
        self.twin = path.with_name(f"mutant_{os.getpid()}.cpp")

    def _aicsim(self, command, *options):
        report = self.scratch / "report.json"
        words = [self.program, command, self.twin, "--json", report, *self.options, *options]
        subprocess.run(words, capture_output=True)
        return json.loads(report.read_text())["kernels"][0]

    def judge(self, lines, command="run"):
        """The oracle's judgement, and the rules of aicsim's errors. Nothing if the launch is unsuitable."""
        self.twin.write_text("\n".join(lines) + "\n")
        try:
            kernel = self._aicsim("run", "--dump", self.scratch / "dump.jsonl")
            if "obstacle" in kernel or kernel["instructions"] > MOST_INSTRUCTIONS:
                return None, None
            dump = read_dump(self.scratch / "dump.jsonl")
            oracle = Judge(*dump, kernel["arch"], runtime_drains=kernel["entry"] != "kernel_entry")
            findings = (kernel if command == "run" else self._aicsim(command))["findings"]
            return oracle, {finding["rule"] for finding in findings if finding["severity"] == "error"}
        except NotImplementedError:
            return None, None
        finally:
            self.twin.unlink()

    def _is_own(self, op):
        return not op.get("hidden") and Path(op["file"]).name == self.twin.name

    def _flag_pairs(self, graph: Graph):
        """The lines of each set with its waits, and with the other sets that those waits pair with."""
        groups = []
        for sent, wait in graph.signals:
            if sent["op"] == "set" and self._is_own(sent) and self._is_own(wait):
                lines = {sent["line"], wait["line"]}
                joined = [group for group in groups if group[0] & lines]
                groups = [group for group in groups if group not in joined]
                groups.append((lines.union(*(group[0] for group in joined)), sent))
        return groups

    def _changed(self, numbers, change):
        return [change(line) if number in numbers else line for number, line in enumerate(self.lines, 1)]

    def mutants(self, graph):
        def delete(line):
            return SYNC_CALL.sub(";", line)

        for lines, sent in self._flag_pairs(graph):
            old, new = sent["pipe"], OTHER_PIPE[sent["pipe"]]
            other_id = f", EVENT_ID{(sent['id'] + 1) % 8})"
            yield "pair", self._changed(lines, delete)
            yield "id", self._changed(
                {sent["line"]}, lambda line: re.sub(r",[^,;]*\)(?=\s*;)", other_id, line)
            )
            if new != sent["peer"]:
                yield "pipe", self._changed(
                    lines, lambda line: re.sub(rf"\bPIPE_{old}\b", f"PIPE_{new}", line)
                )
        barriers = {op["line"] for op in graph.ops if op["op"].startswith("barrier") and self._is_own(op)}
        for number in sorted(barriers):
            yield "barrier", self._changed({number}, delete)
        for number, line in enumerate(self.lines, 1):
            if ASSIGNMENT.search(line):
                yield "address", self._changed({number}, lambda text: ASSIGNMENT.sub(r"\1 (\2) + 4);", text))


def try_mutants(program, path, options=(), command="run", kinds=KINDS, each=None):
    """Yields the kind of each mutant, its outcome and its changed lines."""
    with tempfile.TemporaryDirectory() as scratch:
        subject = Subject(program, path, options, scratch)
        original, reported = subject.judge(subject.lines)
        if original is None or original.errors or reported:
            return
        mutants = [m for m in subject.mutants(original.graph) if m[0] in kinds and m[1] != subject.lines]
        # Kinds take turns, so that the many addresses do not crowd out the rest.
        random.Random(path.name).shuffle(mutants)
        turns = Counter()
        ranked = sorted(mutants, key=lambda mutant: turns.update([mutant[0]]) or turns[mutant[0]])
        for kind, lines in ranked[:each]:
            oracle, reported = subject.judge(lines, command)
            if oracle is None:
                outcome = "unjudged"
            elif oracle.errors:
                outcome = "caught" if reported else "missed"
            else:
                outcome = (
                    "flagged beyond the oracle: " + ", ".join(sorted(reported)) if reported else "harmless"
                )
            yield kind, outcome, [
                n for n, pair in enumerate(zip(lines, subject.lines), 1) if pair[0] != pair[1]
            ]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kernels", nargs="+", type=Path)
    parser.add_argument("--program", default=Path(__file__).parents[2] / "build/bin/aicsim")
    parser.add_argument("--command", choices=["run", "check"], default="run")
    parser.add_argument("--kinds", type=lambda text: text.split(","), default=KINDS)
    parser.add_argument("--each", type=int, help="the most mutants of one kernel")
    given = parser.parse_args()
    totals, kernels = Counter(), set()
    for path in given.kernels:
        for kind, outcome, lines in try_mutants(
            given.program, path, (), given.command, given.kinds, given.each
        ):
            totals[kind, outcome] += 1
            kernels.add(path)
            if outcome not in ("caught", "harmless"):
                print(f"{path}:{lines}: {kind}: {outcome}", flush=True)
    print(f"{sum(totals.values())} mutants of {len(kernels)} kernels")
    for (kind, outcome), count in sorted(totals.items()):
        print(f"{count:6} {kind} {outcome}")


if __name__ == "__main__":
    main()
