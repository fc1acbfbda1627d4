#!/usr/bin/python3
"""Times aicsim, beside any other commands that you name, and prints the figures as Markdown tables."""

import argparse
import os
import shlex
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import workloads
from measure import Cost, measure, median, side_by_side

PARTS = ("launches", "runs", "growth", "tasks", "python", "check", "ascend_c")
JUDGED = (0, 1)
ANY_VERDICT = (*JUDGED, 2)
SMALL = workloads.KERNELS / "small.cpp"


def row(*cells: str) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)


def heading(*cells: str) -> None:
    print()
    row(*cells)
    row(*["---"] * len(cells))


def figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:#.3g}".rstrip(".")


class Benchmark:
    def __init__(self, options: argparse.Namespace, scratch: Path) -> None:
        self.options = options
        self.scratch = scratch
        self.peers: dict[str, list[str]] = dict(options.peer)
        self.shared_cache = self.new_cache()

    def new_cache(self) -> dict[str, str]:
        return {"AICSIM_CACHE": tempfile.mkdtemp(dir=self.scratch)}

    def aicsim(self, cache: dict[str, str], statuses: tuple[int, ...], *words: str | Path) -> Cost:
        return measure([self.options.build / "bin/aicsim", *words], cache, statuses)

    def launcher(self, launch: workloads.Launch) -> Callable[[], Cost]:
        time = partial(measure, [self.options.build / "bin/time_launch", *launch], self.shared_cache)
        time()  # so that the compiler's memory does not count
        return time

    def launches(self) -> None:
        heading("Launch", "Seconds", "MiB", "Peer's seconds", "Peer's MiB", "Times as fast")
        for name, (title, launch) in workloads.LAUNCHES.items():
            peers = [partial(measure, self.peers[name])] if name in self.peers else []
            ours, *theirs = side_by_side(self.options.repeats, self.launcher(launch), *peers)
            beside = [(peer.seconds, peer.mebibytes, peer.seconds / ours.seconds) for peer in theirs]
            cells = map(figure, beside[0]) if beside else ["", "", ""]
            row(title, figure(ours.seconds), figure(ours.mebibytes), *cells)

    def run_cold_and_warm(self, kernel: Path) -> list[Cost]:
        cache = self.new_cache()
        arguments = ["--arg", f"n={workloads.TILE}"] if kernel == SMALL else []
        costs = [self.aicsim(cache, JUDGED, "run", kernel, *arguments) for _ in ("cold", "warm")]
        if "compile" in self.peers:
            costs.append(measure([word.replace("{}", str(kernel)) for word in self.peers["compile"]]))
        return costs

    def runs(self) -> None:
        heading(
            "`aicsim run`", "Cold seconds", "Warm seconds", "Peer's seconds", "Times as fast, cold and warm"
        )
        samples = {"`small.cpp`": [SMALL] * self.options.repeats}
        if self.options.kernels:
            samples[f"Median of {len(self.options.kernels)} kernels"] = self.options.kernels
        for title, kernels in samples.items():
            cold, warm, *peer = (
                median(costs).seconds for costs in zip(*map(self.run_cold_and_warm, kernels))
            )
            beside = (
                [figure(peer[0]), f"{figure(peer[0] / cold)}, {figure(peer[0] / warm)}"] if peer else ["", ""]
            )
            row(title, figure(cold), figure(warm), *beside)

    def growth(self) -> None:
        heading("What grows", "From", "Seconds", "Ten times it takes", "MiB beyond the data, from and to")
        for title, size, launch in workloads.growing(self.scratch):
            launches = launch(size), launch(10 * size)
            small, large = costs = side_by_side(self.options.repeats, *map(self.launcher, launches))
            extra = [cost.mebibytes - workloads.data_mebibytes(words) for cost, words in zip(costs, launches)]
            ratio = figure(large.seconds / small.seconds) + " times"
            row(title, f"{size:,}", figure(small.seconds), ratio, f"{extra[0]:,.0f}, {extra[1]:,.0f}")

    def tasks(self) -> None:
        heading("Empty tasks", "From", "CPU µs for each", "Ten times it takes", "MiB, from and to")
        size = 20_000
        for title, chains in ("In one chain", 1), ("In 64 chains", 64), ("Independent", 10 * size):
            program = ["program", str(workloads.KERNELS / "tasks"), "--arg", f"links.shape[0]={chains}"]
            runs = [
                partial(self.aicsim, self.shared_cache, (0,), *program, "--arg", f"tasks={count}")
                for count in (1, size, 10 * size)
            ]
            runs[0]()
            start, small, large = side_by_side(self.options.repeats, *runs)
            first, second = (cost.seconds - start.seconds for cost in (small, large))
            memory = f"{small.mebibytes:,.0f}, {large.mebibytes:,.0f}"
            row(title, f"{size:,}", figure(first / size * 1e6), figure(second / first) + " times", memory)

    def python(self) -> None:
        heading("From Python, on arrays of", "Milliseconds for a launch of one tile, the simulation included")
        env = {**os.environ, **self.shared_cache, "PYTHONPATH": str(self.options.build / "python")}
        for title, elements in ("16 KiB", workloads.TILE), ("1 GiB", 1 << 28):
            words = [sys.executable, str(workloads.HERE / "python_launch.py"), str(elements)]
            row(title, figure(1000 * float(subprocess.check_output(words, env=env))))

    def check(self) -> None:
        if self.options.repository is None:
            return
        heading("`aicsim check`", "Seconds by the clock", "CPU seconds")
        cache = self.new_cache()
        for title, jobs, state in [
            ("Cold, one job", "1", self.new_cache()),
            ("Cold, two jobs, without witnesses", "2 --witnesses off", self.new_cache()),
            ("Cold, two jobs", "2", cache),
            ("Unchanged, two jobs", "2", cache),
        ]:
            cost = self.aicsim(state, ANY_VERDICT, "check", self.options.repository, "--jobs", *jobs.split())
            row(title, figure(cost.wall_seconds), figure(cost.seconds))

    def ascend_c(self) -> None:
        if not self.options.ascend_c:
            return
        heading("`aicsim run`, headers precompiled", "CPU seconds, new source", "CPU seconds, cached")
        for name, options in {
            "small.cpp": ["--arg", f"n={workloads.TILE}"],
            "queues.asc": ["--ascend-c", self.options.ascend_c],
        }.items():
            costs = []
            # The first two prepare the headers.
            for number in range(self.options.repeats + 2):
                kernel = self.scratch / name
                kernel.write_text(f"{(workloads.KERNELS / name).read_text()}// {number}\n")
                run = partial(self.aicsim, self.shared_cache, JUDGED, "run", kernel, *options)
                costs.append([run().seconds, run().seconds])
            row(f"`{name}`", *(figure(statistics.median(column)) for column in zip(*costs[2:])))


def peer(text: str) -> tuple[str, list[str]]:
    name, _, command = text.partition("=")
    names = [*workloads.LAUNCHES, "compile"]
    if name not in names or not command.strip():
        raise argparse.ArgumentTypeError(f"give NAME=COMMAND, where NAME is one of {', '.join(names)}")
    return name, shlex.split(command)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", action="append", choices=PARTS, help="run this part, and not all")
    parser.add_argument("--build", type=Path, default=workloads.HERE.parent.parent / "build")
    parser.add_argument("--repeats", type=int, default=5, choices=range(1, 100), metavar="N")
    parser.add_argument(
        "--peer",
        type=peer,
        action="append",
        default=[],
        metavar="NAME=COMMAND",
        help="time a command beside the launch NAME, or as `compile` beside each run, with {} for the kernel",
    )
    parser.add_argument("--kernels", type=Path, nargs="+", help="files to time `aicsim run` on")
    parser.add_argument("--repository", type=Path, help="a folder to time `aicsim check` on")
    parser.add_argument(
        "--ascend-c", type=Path, help="a checkout of asc-devkit, to time a kernel in Ascend C"
    )
    options = parser.parse_args()
    for path in [*(options.kernels or []), *([options.repository] if options.repository else [])]:
        if not path.exists():
            parser.error(f"{path} does not exist")
    build = ["cmake", "--build", str(options.build), "--target", "aicsim", "time_launch"]
    subprocess.run(build, check=True, stdout=subprocess.DEVNULL)
    with tempfile.TemporaryDirectory() as scratch:
        benchmark = Benchmark(options, Path(scratch))
        for part in options.only or PARTS:
            getattr(benchmark, part)()


if __name__ == "__main__":
    main()
