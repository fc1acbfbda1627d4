"""Deletes a program's edges one at a time, and judges each `task-race` verdict by brute force.

Usage, from the tests folder: python3 -m oracle.edge_deletion AICSIM MOST_EDGES PROGRAM...
"""

import itertools
import json
import random
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path


def runs_of(access):
    offsets = [[i * stride for i in range(count)] for count, stride in access["repeats"]]
    for parts in itertools.product(*offsets):
        yield access["begin"] + sum(parts), access["begin"] + sum(parts) + access["bytes"]


def conflicts_in(dump):
    """The pairs of tasks that touch one byte of GM, unless both read it or both add to it."""
    runs = defaultdict(set)
    for line in dump.read_text().splitlines():
        record = json.loads(line)
        for access in record.get("accesses", []):
            if access["memory"] == "GM":
                runs[access["owner"]] |= {(*run, record["task"], access["kind"]) for run in runs_of(access)}
    pairs = set()
    for of_buffer in runs.values():
        open_runs = []
        for begin, end, task, kind in sorted(of_buffer):
            open_runs = [run for run in open_runs if run[0] > begin]
            for _, other, other_kind in open_runs:
                if other != task and (kind != other_kind or kind == "write"):
                    pairs.add((min(task, other), max(task, other)))
            open_runs.append((end, task, kind))
    return pairs


def unordered(conflicts, edges):
    before = defaultdict(set)
    for earlier, later in sorted(edges, key=lambda edge: edge[1]):
        before[later] |= before[earlier] | {earlier}
    return {(earlier, later) for earlier, later in conflicts if earlier not in before[later]}


def delete_edges(command, most_edges, env=None):
    """Counts the deletions by (the oracle finds a race, aicsim reports one)."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)

        def reports_race(*options):
            words = [*command, "--json", folder / "report.json", *options]
            subprocess.run(words, stdout=subprocess.DEVNULL, env=env)
            findings = json.loads((folder / "report.json").read_text())["kernels"][0]["findings"]
            return any(f["rule"] == "task-race" and f["severity"] == "error" for f in findings)

        has_race = reports_race("--records", folder, "--dump", folder / "dump.jsonl")
        conflicts = conflicts_in(folder / "dump.jsonl")
        listed = json.loads((folder / "deps.json").read_text())["edges"]
        edges = {(int(edge["pred"]), int(edge["succ"])) for edge in listed}
        assert not has_race and not unordered(conflicts, edges), "the program races as it stands"
        chosen = random.Random(1).sample(sorted(edges), min(most_edges, len(edges)))
        return Counter(
            (bool(unordered(conflicts, edges - {(a, b)})), reports_race("--without-edge", f"{a}={b}"))
            for a, b in chosen
        )


if __name__ == "__main__":
    for program in sys.argv[3:]:
        print(program, dict(delete_edges([sys.argv[1], "program", program], int(sys.argv[2]))), flush=True)
