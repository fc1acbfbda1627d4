"""The Python package, in this process, and the wheel in a fresh environment."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from conftest import IS_SANITIZED, PROGRAM, ROOT

BUILD = PROGRAM.parent.parent
RELAY = ROOT / "tests/kernels/host/relay.cpp"

pytestmark = pytest.mark.skipif(IS_SANITIZED, reason="Python cannot load a library with the sanitizers")


@pytest.fixture(scope="module", name="package")
def fixture_package():
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(BUILD / "python")
        patch.setenv("AICSIM_CACHE", str(BUILD / "test-cache"))
        yield __import__("aicsim")


@pytest.fixture(scope="module", name="twice")
def fixture_twice(package):
    return package.Kernel(RELAY, entry="twice", core="vector")


def rows(count):
    return np.arange(count * 64, dtype=np.float32).reshape(count, 64)


def test_arrays_are_changed_in_place(twice):
    out, x = np.zeros((5, 64), np.float32), rows(5)
    result = twice.launch(out, x, np.array([4, 1], np.int32), np.int64(2), blocks=2)
    assert (result.verdict, result.findings, result.reason) == ("clean", [], None)
    assert np.array_equal(out, x * 2 * np.array([[0], [1], [0], [0], [1]]))
    assert result.cycles > 0 and {(p.core, p.instructions) for p in result.pipes if p.pipe == "MTE2"} == {
        ("AIV0", 1),
        ("AIV1", 1),
    }
    assert repr(result) == f"<Result of twice: clean, {result.cycles:,} cycles>"


def test_a_race_is_a_finding_with_its_lines(twice):
    result = twice.launch(x=rows(3), order=None, rows=3)
    (race,) = result.errors
    assert (result.verdict, race.rule, [place.line for place in race.locations]) == (
        "faulty",
        "race",
        [18, 16],
    )
    assert repr(race).startswith(f"<error[race] at {RELAY}:18: `TMULS` may") and race.fix in result.text


def test_views_of_one_array_stay_one_buffer(twice):
    x = rows(3)
    twice.launch(x[1:], x[:2], None, 2)
    assert np.array_equal(x, rows(1) * np.array([[1], [2], [4]]))


def test_where_an_array_lies_changes_no_report(twice):
    memory = np.zeros(1024, np.float32)
    assert len({twice.launch(memory[i:][:128], rows(2), None, 2).text for i in range(4)}) == 1


def test_only_what_is_touched_is_copied(twice):
    """Copying these 64 GiB would run the host out of memory."""
    import mmap

    no_reserve = 0x4000
    huge = np.frombuffer(mmap.mmap(-1, 1 << 36, mmap.MAP_PRIVATE | no_reserve), np.float32)
    twice.launch(huge, rows(1), None, 1)
    assert np.array_equal(huge[:65], [*range(0, 128, 2), 0])


def test_an_overrun_raises_and_spares_the_neighbours(package, twice):
    memory = np.zeros((4, 64), np.float32)
    with pytest.raises(package.KernelError, match="writes `out` past its end: it holds 256 bytes") as caught:
        twice.launch(memory[:1], rows(4), None, 4)
    assert caught.value.result.verdict == "faulty" and not memory[1:].any()


@pytest.mark.parametrize("first, at, cause", [(0, 0, "division by zero"), (1, 2, "past its end")])
def test_a_crash_raises_and_the_next_launch_works(package, first, at, cause):
    divide = package.Kernel(RELAY, entry="divide", core="vector")
    memory = np.array([first, 0, 0], np.int32)
    with pytest.raises(package.KernelError, match=cause):
        divide.launch(memory[:2], at)
    memory[0] = 2
    assert divide.launch(memory, 1).verdict == "clean" and list(memory) == [2, 3, 0]


def test_a_spin_in_a_thread_ends_at_its_time_limit(package, tmp_path):
    path = tmp_path / "spin.cpp"
    path.write_text(
        "#include <pto/pto-inst.hpp>\n__global__ AICORE void spin() { for (volatile int i = 0;;) i = 1; }"
    )
    with ThreadPoolExecutor() as pool:
        result = pool.submit(package.Kernel(path, core="vector").launch, timeout=0.1).result()
    assert result.verdict == "incomplete" and result.reason.startswith("time limit")


def test_threads_and_forks_launch(twice):
    def doubles(count):
        x = rows(count)
        return twice.launch(x, x, None, count).verdict == "clean" and np.array_equal(x, rows(count) * 2)

    with ThreadPoolExecutor(4) as pool:
        answers = pool.map(doubles, range(400, 420))
        child = os.fork()
        if child == 0:
            os._exit(0 if doubles(2) else 1)
        assert all(answers) and os.waitpid(child, 0)[1] == 0


def test_bad_input_is_named(package, twice, tmp_path):
    frozen = rows(1)
    frozen.flags.writeable = False
    assert twice.launch(rows(1), frozen, None, 1).verdict == "clean"
    for kind, cause, arguments in [
        (package.Error, "`out`, but that array is read-only", (frozen, rows(1), None, 1)),
        (package.Error, "points to float, but the array holds double", (np.zeros(64),)),
        (package.Error, "cannot hold 0.5", (rows(1), rows(1), None, 0.5)),
        (package.Error, "4", (rows(1), rows(1), None, 1, 1)),
        (ValueError, "argument 0 is not contiguous", (rows(2).T,)),
        (TypeError, "argument 0 is a list", ([1.0],)),
        (TypeError, "byte order", (np.zeros(64, ">f4"),)),
    ]:
        with pytest.raises(kind, match=cause):
            twice.launch(*arguments)
    with pytest.raises(ValueError, match="1 to 65535 blocks"):
        twice.launch(blocks=0)
    with pytest.raises(package.Error, match="missing.cpp"):
        package.Kernel(tmp_path / "missing.cpp")


SUITE = f"""
import aicsim, pytest
twice = aicsim.Kernel({str(RELAY)!r}, entry="twice", core="vector")

@pytest.fixture
def racy():
    twice.launch(order=None, rows=3)

def test_sound():
    twice.launch(order=None, rows=2)

def test_race_in_a_fixture(racy):
    pass

def test_expected_race():
    assert twice.launch(order=None, rows=3, gather=False).verdict == "faulty"
"""


def test_a_finding_fails_the_test_that_launched(aicsim):
    aicsim.write("test_suite.py", SUITE)
    command = [sys.executable, "-m", "pytest", "-q", "test_suite.py"]
    env = {**aicsim.env, "PYTHONPATH": str(BUILD / "python")}
    plain, judged = (
        subprocess.run([*command, *more], cwd=aicsim.folder, env=env, capture_output=True, text=True)
        for more in ([], ["--aicsim", "--record", "seen.json"])
    )
    assert plain.returncode == 0 and "aicsim" not in plain.stdout
    assert judged.returncode == 1 and "1 failed, 2 passed" in judged.stdout, judged.stdout
    assert "FAILED test_suite.py::test_race_in_a_fixture" in judged.stdout and "error[race]" in judged.stdout
    assert '"rows": 3' in (aicsim.folder / "seen.json").read_text()


def test_the_wheel_is_the_whole_set_up(aicsim):
    env = {name: value for name, value in aicsim.env.items() if name != "AICSIM"}

    def run(*words):
        return subprocess.run(words, cwd=aicsim.folder, env=env, capture_output=True, text=True)

    run(sys.executable, "-m", "venv", "fresh")
    built = run("fresh/bin/pip", "wheel", "--no-index", "--config-settings", f"build-dir={BUILD}", ROOT)
    assert built.returncode == 0, built.stderr
    assert run("fresh/bin/pip", "install", "--no-index", *aicsim.folder.glob("*.whl")).returncode == 0
    race = ROOT / "examples/race/mean_row.cpp"
    command = run("fresh/bin/aicsim", "run", race, "--arg", "rows=1")
    assert command.returncode == 1 and "error[race]" in command.stdout, command.stderr
    script = f"import aicsim; print(aicsim.Kernel({str(race)!r}).launch(rows=1).findings[0].rule)"
    script += "; print(*(line for line in open('/proc/self/maps') if 'systemc' in line or 'libz.' in line))"
    rule, libraries = run("fresh/bin/python", "-c", script).stdout.split("\n", 1)
    assert rule == "race" and "aicsim/bundled/libsystemc" in libraries
    assert (
        run("fresh/bin/aicsim", "exec", "bisheng", "-fPIC", "-shared", RELAY, "-o", "relay.so").returncode
        == 0
    )
