"""Breaks kernels one change at a time, and counts how many of the faults `check` finds with no options.

    python3 -m oracle.explored_mutation [--each N] KERNEL...

A mutant is faulty if `run` shows an error on some input on which the original has no such error. The inputs
are those that `check` reports, and a grid that owes nothing to `check`.
"""

import argparse
import json
import os
import random
import re
import shlex
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

FLAG = re.compile(r"\b(?:set|wait)_flag\s*\(([^;]*)\)\s*;")
BARRIER = re.compile(r"\b(?:pipe_barrier|SYNCALL\w*(?:<[^;]*>)?)\s*\([^;]*\)\s*;")
BLOCK_INDEX = re.compile(r"\bget_block_idx\(\)")
SIZES = [0, 1, 3, 128, 129, 1024, 4099]
BLOCKS = [2, 5, 24]
MOST_SCALARS = 6


def changes(lines):
    """Yields the kind of each change, and the new text of its lines by number."""
    code = {n: line for n, line in enumerate(lines, 1) if not line.lstrip().startswith(("//", "#", "*"))}
    flags = {n: found for n, line in code.items() if (found := FLAG.search(line))}
    for number, flag in flags.items():
        following = flags.get(number + 1)
        if following and following[1] == flag[1] and flag[0].startswith("set"):
            yield "pair", {n: FLAG.sub(";", code[n]) for n in (number, number + 1)}
        else:
            yield "flag", {number: FLAG.sub(";", code[number], count=1)}
    for number, line in code.items():
        if BARRIER.search(line):
            yield "barrier", {number: BARRIER.sub(";", line)}
        if BLOCK_INDEX.search(line):
            yield "block offset", {number: BLOCK_INDEX.sub("(get_block_idx() / 2)", line)}


def errors_of(kernels):
    """Each error by what identifies it in a mutant and its original alike."""
    return {
        (kernel["entry"], finding["rule"], *sorted(at["line"] for at in finding["locations"])): finding
        for kernel in kernels
        for finding in kernel["findings"]
        if finding["severity"] == "error"
    }


def grid(kernel, text):
    """Options for `run`: each scalar alone, all together, null pointers and several blocks."""
    declaration = re.search(rf"\b{kernel['entry'].partition('<')[0]}\s*\(([^;{{]*){{", text)
    parameters = re.findall(
        r"([^,]*?)(\w+)\s*[,)]", re.sub(r"//.*", "", declaration[1] if declaration else "")
    )
    pointers = [name for kind, name in parameters if "*" in kind or "GM_ADDR" in kind]
    scalars = [name for kind, name in parameters if "int" in kind and name not in pointers]
    sets = [[f"{name}={size}" for name in scalars] for size in SIZES]
    sets += [[f"{name}={size}"] for name in scalars[:MOST_SCALARS] for size in SIZES[::2]]
    sets += [[f"{name}=null"] for name in pointers]
    options = [[f"--arg={arg}" for arg in args] for args in sets]
    options += [["--blocks", str(count), *more] for count in BLOCKS for more in ([], options[len(SIZES) - 2])]
    return [["--entry", kernel["entry"], *words] for words in dict.fromkeys(map(tuple, [[], *options]))]


class Twin:
    """A file beside a kernel, so that it finds the same headers, with the kernel's text or a mutant's."""

    def __init__(self, program, beside, name, lines):
        self.program = program
        self.path = beside.with_name(f"{name}_{os.getpid()}.cpp")
        self.path.write_text("\n".join(lines) + "\n")

    def __enter__(self):
        return self

    def __exit__(self, *unused):
        self.path.unlink()

    def kernels(self, command, *options):
        with tempfile.NamedTemporaryFile("r") as report:
            words = [self.program, command, self.path, "--json", report.name, *options]
            subprocess.run(words, capture_output=True)
            text = Path(report.name).read_text()
        return json.loads(text)["kernels"] if text else []

    def run_errors(self, options):
        return errors_of(self.kernels("run", "--timeout", "1", *options)).keys()


def outcome_of(mutant, original, known, inputs):
    def shows_a_fault(options):
        errors = mutant.run_errors(options)
        return errors and errors - original.run_errors(options)

    checked = mutant.kernels("check", "-j1")
    if any("obstacle" in kernel and not kernel["findings"] for kernel in checked):
        return "unjudged"
    new = [finding for key, finding in errors_of(checked).items() if key not in known]
    if new:
        return "found" if any(shows_a_fault(shlex.split(f["command"])[3:]) for f in new) else "unconfirmed"
    shown = next(filter(shows_a_fault, inputs), None)
    return "harmless" if shown is None else "missed: " + " ".join(shown)


def try_mutants(program, path, each):
    """Yields each mutant's kind, its outcome and its changed lines."""
    lines = path.read_text().splitlines()
    with Twin(program, path, "original", lines) as original:
        checked = original.kernels("check", "-j1")
        if not checked or any("obstacle" in kernel for kernel in checked):
            return
        first = original.kernels("run", "--entry", checked[0]["entry"])[0]
        unreached = first["coverage"]["unreached_lines"]
        late = {
            n for file, numbers in unreached.items() if file.endswith(original.path.name) for n in numbers
        }
        inputs = grid(first, path.read_text())
        candidates = [
            (kind + " in a later branch" * bool(late & set(new)), new) for kind, new in changes(lines)
        ]
        # Kinds take turns, and those that one launch cannot show come first.
        random.Random(path.name).shuffle(candidates)
        turns = Counter()
        candidates.sort(key=lambda one: (turns.update([one[0]]) or turns[one[0]], " " not in one[0]))
        for kind, new in candidates[:each]:
            with Twin(program, path, "mutant", [new.get(n, old) for n, old in enumerate(lines, 1)]) as mutant:
                yield kind, outcome_of(mutant, original, errors_of(checked), inputs), sorted(new)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kernels", nargs="+", type=Path)
    parser.add_argument("--program", default=Path(__file__).parents[2] / "build/bin/aicsim")
    parser.add_argument("--each", type=int, default=3, help="the most mutants of one kernel")
    given = parser.parse_args()
    totals, kernels = Counter(), set()
    for path in given.kernels:
        for kind, outcome, lines in try_mutants(given.program, path, given.each):
            totals[kind, outcome.partition(":")[0]] += 1
            kernels.add(path)
            print(f"{path}:{lines}: {kind}: {outcome}", flush=True)
    print(f"{sum(totals.values())} mutants of {len(kernels)} kernels")
    for (kind, outcome), count in sorted(totals.items()):
        print(f"{count:6} {kind} {outcome}")


if __name__ == "__main__":
    main()
