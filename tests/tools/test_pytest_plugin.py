"""`pytest --aicsim`, on tests that drive a mock of simpler as its scene tests do."""

import os
import shlex
import subprocess
import sys
from xml.etree import ElementTree

import pytest
from conftest import PROGRAM, ROOT, Aicsim
from programs import HEAD, KERNELS, SOURCES

SCENES = f"""
import numpy as np
import pytest
from types import SimpleNamespace
from mock_simpler import TaskArgs, TensorArgType as Tag, tensor_of
from simpler.worker import Worker
from simpler_setup.scene_test import _compile_chip_callable_from_spec as compile_spec

SETTINGS = dict(platform="a2a3sim", runtime="tensormap_and_ringbuffer")

def chip(worker, source, kernels):
    spec = dict(orchestration=dict(source=source, function_name="entry"), incores=kernels)
    return worker.register(compile_spec(spec, "a2a3sim", "", ()))

def run_chip(case):
    worker = Worker(level=2, **SETTINGS)
    both = np.full((8, 64), 5, np.float32)
    tensors = [(tensor_of(worker, both), Tag.INOUT), (tensor_of(worker, both[4:]), Tag.INOUT)]
    worker.run(chip(worker, "orchestration.cpp", {KERNELS!r}), TaskArgs(tensors, [case]))
    return both

def test_values():
    assert list(run_chip(0)[:, 0]) == [1, 5, 5, 5, 6, 5, 5, 5]

def test_race():
    try:
        run_chip(1)
    except Exception:
        pass

def test_fatal():
    with pytest.raises(RuntimeError, match="out of heads"):
        run_chip(2)

def test_internals():
    Worker(level=2, **SETTINGS).aicpu_dlopen_count

def test_ranks():
    worker = Worker(level=3, device_ids=[4, 5, 6], **SETTINGS)
    kernel = dict(func_id=0, source="{SOURCES}/all_reduce.cpp", core_type="aiv")
    reduce = chip(worker, "{SOURCES}/all_reduce_orchestration.cpp", [kernel])
    rows, sums, seen = np.arange(192, dtype=np.float32).reshape(3, 64), np.zeros((3, 64), np.float32), []

    def orchestrate(orch, args, config):
        parts = [SimpleNamespace(name="shared", nbytes=512)]
        domain = orch.allocate_domain(name="all", workers=range(3), window_size=4096, buffers=parts)
        for rank, context in domain.contexts.items():
            result = tensor_of(worker, sums[rank])
            shared = context.buffers["shared"].tensor((128,), 0)
            tensors = [(tensor_of(worker, rows[rank]), Tag.INPUT), (result, Tag.INOUT), (shared, Tag.INOUT)]
            orch.submit_next_level(reduce, TaskArgs(tensors, [context.device_ctx]), worker=rank)
            look = worker.register(lambda args, rank=rank: seen.append(sums[rank, 1]))
            orch.submit_sub(look, TaskArgs([(result, Tag.INPUT)]))

    worker.run(orchestrate)
    assert (sums == rows.sum(axis=0)).all() and seen == [195] * 3
"""

BODY = """
    if (orch_args.scalar(0) == 2) rt_report_fatal(9, "out of heads");
    SUBMIT(kFill, orch_args.scalar(0) == 0 ? a.add_inout(x0) : a.add_no_dep(x0));
    SUBMIT(kAdd, a.add_input(x0), a.add_inout(y0));
}
"""


@pytest.fixture(scope="module")
def scenes(tmp_path_factory):
    aicsim = Aicsim(tmp_path_factory.mktemp("scenes"))
    aicsim.write("orchestration.cpp", HEAD + BODY)
    aicsim.write("conftest.py", "import mock_simpler\n")
    aicsim.write("test_scenes.py", SCENES)
    paths = [PROGRAM.parent.parent / "python", ROOT / "tests/tools"]
    env = {**aicsim.env, "PYTHONPATH": os.pathsep.join(map(str, paths)), "AICSIM": ""}
    options = ["--aicsim", "--aicsim-keep=kept here", "--junitxml=results.xml"]
    subprocess.run([sys.executable, "-B", "-m", "pytest", *options], cwd=aicsim.folder, env=env)
    cases = ElementTree.parse(aicsim.folder / "results.xml").iter("testcase")
    return aicsim, {case.get("name"): [(end.tag, end.text) for end in case] for case in cases}


@pytest.mark.parametrize("name", ["test_values", "test_fatal", "test_ranks"])
def test_a_sound_scene_passes(scenes, name):
    assert scenes[1][name] == []


def test_a_finding_fails_the_test_and_can_be_rerun(scenes):
    aicsim, outcomes = scenes
    ((outcome, text),) = outcomes["test_race"]
    assert outcome == "failure" and "error[task-race]" in text
    command = shlex.split(next(line for line in text.splitlines() if "= rerun:" in line).partition(":")[2])
    assert aicsim(*command[1:]).status == 0 and aicsim(*command[1:3]).status == 1


def test_a_test_of_the_runtime_itself_is_skipped(scenes):
    ((outcome, text),) = scenes[1]["test_internals"]
    assert outcome == "skipped" and "aicpu_dlopen_count" in text
