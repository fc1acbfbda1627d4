"""examples/decode_layer: its values, its twin, and each of its edges."""

import json
import shlex

import numpy as np
import pytest
from conftest import ROOT
from oracle.edge_deletion import delete_edges

FOLDER = ROOT / "examples/decode_layer"


def layer(x, keys, values, weights):
    def normed(rows):
        return rows / np.sqrt((rows * rows).mean(axis=1, keepdims=True) + 1e-6)

    def head(query, band):
        powers = np.exp(query[:, band] @ keys[band] / np.sqrt(32))
        return powers / powers.sum(axis=1, keepdims=True) @ values[:, band]

    to_query, to_output, to_gate, to_up, to_down = np.split(weights, 5)
    query = normed(x) @ to_query
    residual = (
        x + np.hstack([head(query, slice(first, first + 32)) for first in range(0, 128, 32)]) @ to_output
    )
    gate, up = normed(residual) @ to_gate, normed(residual) @ to_up
    return residual + (up * gate / (1 + np.exp(-gate))) @ to_down


@pytest.mark.parametrize("arch", ["a2a3", "a5"])
def test_it_agrees_with_numpy(aicsim, arch):
    random = np.random.default_rng(3)
    shapes = {"x": (16, 128), "keys": (128, 64), "values": (64, 128), "weights": (640, 128)}
    args = {name: random.normal(0, 0.2, shape).astype(np.float32) for name, shape in shapes.items()}
    run = aicsim.run(FOLDER, "--arch", arch, args=args, save=["out"], command="program")
    assert (run.status, run.findings) == (0, []), run.output
    np.testing.assert_allclose(run.saved["out"], layer(**args), rtol=1e-3, atol=1e-3)


def test_the_twin_lacks_one_edge(aicsim):
    run = aicsim.run(FOLDER, "-D", "FORGET_A_WRITE", command="program")
    (finding,) = run.findings
    assert (run.status, finding["rule"], finding["task"]["kernel"]) == (1, "task-race", "matmul")
    assert "the edge from task 26 to task 27 is missing" in run.output and "add_inout" in finding["fix"]
    alone = aicsim(*shlex.split(finding["command"])[1:])
    assert alone.status == 0 and "task 27, matmul" in alone.output


def test_a_deleted_edge_is_reported_if_it_leaves_bytes_unordered(aicsim):
    verdicts = delete_edges([aicsim.program, "program", FOLDER], 30, aicsim.env)
    assert set(verdicts) == {(True, True), (False, False)}


def test_no_task_starts_before_its_dependencies_end(aicsim):
    run = aicsim.run(FOLDER, "--records", "records", "--trace", "layer.json", command="program")
    edges = json.loads((aicsim.folder / "records/deps.json").read_text())["edges"]
    rows = json.loads((aicsim.folder / "records/chip_swimlane_records.json").read_text())["aicore_tasks"]
    spans = {task: (begin, end) for _, task, _, begin, end, _ in rows}
    timed = [(int(e["pred"]), int(e["succ"])) for e in edges if int(e["pred"]) in spans]
    assert len(spans) == 41 and timed and all(spans[a][1] <= spans[b][0] for a, b in timed)
    total = run.kernel["timing"]["cycles"]
    assert (
        max(end for _, end in spans.values()) - 1 <= total < sum(end - at for at, end in spans.values()) / 2
    )
    assert "softmax" in (aicsim.folder / "layer.json").read_text()


def test_the_report_is_the_same_for_any_number_of_jobs(aicsim):
    reports = [aicsim.run(FOLDER, "-j", jobs, command="program").report for jobs in (1, 3)]
    assert reports[0] == reports[1] and reports[0]["kernels"][0]["verdict"] == "clean"
