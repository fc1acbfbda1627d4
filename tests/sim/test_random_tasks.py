"""Random graphs of tasks, and random scripts of several ranks, each judged by brute force."""

import itertools
import random
from collections import Counter

import numpy as np
from oracle.edge_deletion import unordered
from programs import SOURCES, run_program

# A row of the table: the kernel, the row of x, and a mask of the earlier tasks that it depends on.
FROM_TABLE = """
    const ChipTensor& table = orch_args.tensor(2).ref();
    PTO2TaskId ids[32];
    PTO2_SCOPE(PTO2ScopeMode::MANUAL) {
        for (uint32_t i = 0; i < table.shapes[0]; ++i) {
            const auto field = [&](uint32_t column) {
                const uint32_t at[] = {i, column};
                return get_tensor_data<int32_t>(table, 2, at);
            };
            const ChipTensor row = rows(x, field(1));
            CoreTaskArgsWithDeps<32> task;
            if (field(0) == kAdd) task.add_input(y0);
            task.add_inout(row);
            for (uint32_t earlier = 0, mask = field(2); earlier < i; ++earlier)
                if (mask >> earlier & 1) task.add_dep(ids[earlier]);
            ids[i] = rt_submit_aiv_task(field(0), task).task_id();
        }
    }
"""
FILL = 0
GET, PUT, ADD, NOTIFY, WAIT = range(1, 6)


def test_random_graphs(aicsim):
    seen = Counter()
    for seed in range(40):
        rng = random.Random(seed)
        tasks = [(rng.randrange(3), rng.randrange(4)) for _ in range(rng.randint(4, 24))]
        pairs = list(itertools.combinations(range(len(tasks)), 2))
        conflicts = {
            (a, b)
            for a, b in pairs
            if tasks[a][1] == tasks[b][1] and (tasks[a] != tasks[b] or tasks[a][0] == FILL)
        }
        edges = {pair for pair in pairs if rng.random() < (0.9 if pair in conflicts else 0.1)}
        table = [(*task, sum(1 << a for a, b in edges if b == i)) for i, task in enumerate(tasks)]
        run = run_program(aicsim, FROM_TABLE, args={"table": np.array(table, np.int32)})
        races = unordered(conflicts, edges)
        assert run.status == bool(races) and run.rules() == ["task-race"] * bool(races), (seed, run.output)
        assert {f["task"]["number"] for f in run.findings} <= {task for pair in races for task in pair}, seed
        seen[bool(races)] += 1
    assert min(seen[True], seen[False]) >= 8


def random_scripts(rng, ranks):
    """Made in one order that can run. Each signal is raised once, and some are lost."""
    scripts = [[] for _ in range(ranks)]
    rank = 0
    for signal in range(rng.randint(2, 8)):
        scripts[rank].append((rng.choice([GET, PUT, ADD]), rng.randrange(2), rng.randrange(2)))
        following = rng.choice([other for other in range(ranks) if other != rank])
        if rng.random() < 0.97:
            scripts[rank].append((NOTIFY, following, signal))
        if rng.random() < 0.7:
            scripts[following].append((WAIT, following, signal))
        rank = following
    return scripts


def judge(scripts):
    steps = [(rank, i, *step) for rank, script in enumerate(scripts) for i, step in enumerate(script)]
    raised = {step[4]: step for step in steps if step[2] == NOTIFY}
    if any(step[2] == WAIT and step[4] not in raised for step in steps):
        return "deadlock"
    follows = {(a, b) for a in steps for b in steps if a[0] == b[0] and a[1] < b[1]}
    follows |= {(raised[step[4]], step) for step in steps if step[2] == WAIT}
    for middle, a, b in itertools.product(steps, repeat=3):
        if (a, middle) in follows and (middle, b) in follows:
            follows.add((a, b))
    for a, b in itertools.combinations([step for step in steps if step[2] < NOTIFY], 2):
        if a[3:] == b[3:] and (a[2] != b[2] or a[2] == PUT) and not {(a, b), (b, a)} & follows:
            return "task-race"
    return None


def test_random_ranks(aicsim):
    seen = Counter()
    zeros = np.zeros(256, np.float32)
    for seed in range(60):
        rng = random.Random(seed)
        ranks = rng.randint(2, 4)
        scripts = random_scripts(rng, ranks)
        for rank, script in enumerate(scripts):
            np.save(aicsim.folder / f"script{rank}.npy", np.array(script + [(0, 0, 0)] * 32, np.int32)[:32])
        args = {"script": "script{rank}.npy", "own": zeros, "rows": zeros, "signals": zeros.astype(np.int32)}
        run = aicsim.run(SOURCES / "script.cpp", "--ranks", ranks, "--core", "vector", args=args)
        expected = judge(scripts)
        is_right = (
            expected in run.rules() if expected == "deadlock" else run.rules() == [expected] * bool(expected)
        )
        assert is_right and run.status == bool(expected), (seed, scripts, run.output)
        seen[expected] += 1
    assert len(seen) == 3 and min(seen.values()) >= 3
