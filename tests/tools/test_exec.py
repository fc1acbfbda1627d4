"""`aicsim exec`, and what is judged on the host's side: streams, memory and return codes."""

import json
import shutil
import sys

import pytest
from conftest import ROOT, Aicsim

HOST = ROOT / "tests/kernels/host"
BUILD = ["bisheng", "--cce-aicore-arch=dav-c220-vec"]


@pytest.fixture(scope="module", name="host")
def fixture_host(tmp_path_factory):
    aicsim = Aicsim(tmp_path_factory.mktemp("exec"))
    shutil.copytree(HOST, aicsim.folder, dirs_exist_ok=True)
    built = aicsim("exec", *BUILD, "scenes.cpp", "-pthread", "-o", "scenes")
    assert built.status == 0 and "no kernel was launched" in built.output, built.output
    return aicsim


def play(host, scene, *options):
    run = host("exec", "--json", "all.json", *options, "./scenes", scene)
    run.report = json.loads((host.folder / "all.json").read_text())
    found = {(f["severity"], f["rule"]) for kernel in run.report["kernels"] for f in kernel["findings"]}
    return run, sorted(f"{severity}[{rule}]" for severity, rule in found)


@pytest.mark.parametrize(
    "scene, status, found, words",
    [
        ("streams", 1, ["error[task-race]"], "`TLOAD` in `twice` on stream 2 may read `x` before `TSTORE`"),
        ("streams-early-event", 1, ["error[task-race]"], "launches `twice`"),
        ("streams-copy", 1, ["error[task-race]"], "`aclrtMemcpy` acts at once"),
        ("streams-async-copy", 1, ["error[task-race]"], "`aclrtMemcpy2dAsync` on stream 2 may read `out`"),
        ("streams-free", 0, ["warning[task-race]"], "`aclrtFree` may free `x`"),
        ("streams-event", 0, [], "in 2 launches"),
        ("streams-synchronised", 0, [], "in 2 launches"),
        ("streams-apart", 0, [], "in 2 launches"),
        ("memory-uncleared", 0, ["warning[uninitialized-read]"], "relay.cpp:31"),
        ("memory-unwritten", 0, ["warning[uninitialized-read]"], "bytes of `x` that nothing has written"),
        ("memory-written", 0, [], "2 clean"),
        ("memory-of-host", 0, ["warning[host-pointer]"], "the host's own memory"),
        ("memory-freed", 1, ["error[out-of-bounds]"], "which aclrtFree has freed"),
        ("memory-padding", 0, ["warning[out-of-bounds]"], "past its 216 bytes, into the allocator's padding"),
        ("memory-past-padding", 1, ["error[out-of-bounds]"], "it holds 192 bytes"),
        ("leave", 1, ["error[race]"], "rows=3"),
        ("leave-fork", 1, ["error[race]"], "rows=3"),
        ("meet-then-exit", 2, [], "waits for a value in GM"),
    ],
)
def test_what_the_host_does_is_judged(host, scene, status, found, words):
    run, rules = play(host, scene)
    assert (run.status, rules) == (status, found) and words in run.output, run.output


@pytest.mark.parametrize(
    "scene, status, printed",
    [
        ("meet", 0, "0 1 1 0"),
        ("meet-host", 0, "0 1 0 0"),
        ("meet-on-one-stream", 2, "507034 1 1 0"),
        ("leave-fork-in-launch", 0, "0 0"),
        ("code-init", 0, "100002 Ascend910B1 0"),
        ("code-misaligned", 1, "507035"),
        ("code-hang", 1, "507034"),
    ],
)
def test_what_the_program_sees(host, scene, status, printed):
    run, _ = play(host, scene)
    assert (run.status, run.stdout) == (status, printed), run.output


def test_the_status_is_the_commands_and_then_the_verdicts(host):
    assert host("exec", "sh", "-c", "./scenes streams; exit 7").status == 7
    assert host("exec", "sh", "-c", "./scenes streams || true").status == 1
    assert host("exec", "sh", "-c", "kill -9 $$").status == 137
    assert play(host, "memory-of-host", "--strict")[0].status == 1
    play(host, "streams")
    shutil.copy(host.folder / "all.json", host.folder / "base.json")
    assert play(host, "streams", "--baseline", "base.json")[0].status == 0
    missing = host("exec", "no-such-program")
    assert missing.status == 2 and "cannot run no-such-program" in missing.output


def test_the_commands_words_arrive_unchanged(aicsim):
    assert aicsim("exec", "--strict", "echo", "[a,b]", "--json", "--", "").stdout == "[a,b] --json -- \n"


def test_the_report_does_not_depend_on_which_process_is_first(host):
    reports = []
    for command in ["./scenes leave; ./scenes streams", "./scenes streams & ./scenes leave; wait"]:
        host("exec", "--json", "all.json", "sh", "-c", command)
        reports.append((host.folder / "all.json").read_text())
    assert reports[0] == reports[1] and len(json.loads(reports[0])["kernels"]) == 3


def test_the_host_pass_does_not_look_into_device_functions(aicsim):
    aicsim.write(
        "guarded.cpp",
        """
        #include <pto/pto-inst.hpp>
        #ifdef __CCE_AICORE__
        using Word = int32_t;
        #endif
        AICORE inline void set(__gm__ int32_t* out) { *out = Word{5}; }
        __global__ AICORE void five(__gm__ int32_t* out) { set(out); }
        int run() { int32_t out = 0; five<<<1>>>(&out); return out; }
        """,
    )
    aicsim.write("main.cpp", "int run(); int main() { return run() + 10; }")
    steps = "bisheng --npu-arch=dav-2201 -dc guarded.cpp && ccec -lib guarded.o -o libguarded.a"
    built = aicsim("exec", "sh", "-c", f"{steps} && c++ main.cpp libguarded.a -lascendcl -o app")
    assert built.status == 0, built.output
    aicsim("exec", "bisheng", "--cce-aicore-arch=dav-c220-vec", "guarded.cpp", "main.cpp", "-o", "app")
    assert aicsim("exec", "./app").status == 15


def test_a_library_from_cmake_is_launched_through_its_headers(aicsim):
    aicsim.write(
        "CMakeLists.txt",
        f"""
        cmake_minimum_required(VERSION 3.16)
        project(relay CXX)
        set(SOC_VERSION Ascend910B4)
        include($ENV{{ASCEND_HOME_PATH}}/tools/tikcpp/ascendc_kernel_cmake/ascendc.cmake)
        ascendc_library(kernels STATIC {HOST}/relay.cpp)
        ascendc_compile_options(kernels PRIVATE --cce-aicore-arch=dav-c220-vec)
        add_executable(app main.cpp)
        target_link_libraries(app PRIVATE kernels)
        """,
    )
    aicsim.write(
        "main.cpp",
        """
        #include <cstdio>
        #include "aclrtlaunch_divide.h"
        int main() {
            int32_t data[2] = {3};
            ACLRT_LAUNCH_KERNEL(divide)(1, nullptr, data, 1);
            printf("%d %s", data[1], aclrtGetSocName());
        }
        """,
    )
    run = aicsim("exec", "sh", "-c", "cmake -G Ninja -B build >&2 && cmake --build build >&2 && build/app")
    assert (run.status, run.stdout) == (0, "2 Ascend910B4"), run.output


SCRIPT = """
import ctypes, subprocess
import numpy as np
command = "bisheng --cce-aicore-arch=dav-c220-vec -fPIC -shared relay.cpp -o relay.so"
subprocess.run(command.split(), check=True)
launch = ctypes.CDLL("./relay.so").launch_twice
x, order = np.ones((8, 64), np.float32), np.array([6, 2, 4, 0], np.int32)
for rows in (2, 4, 4):
    launch(None, x.ctypes, x.ctypes, order.ctypes, rows)
"""


def test_check_goes_by_the_recorded_launches(aicsim):
    shutil.copy(HOST / "relay.cpp", aicsim.folder)
    aicsim.write("script.py", SCRIPT)
    check = ("relay.cpp", "--entry", "twice")
    before = aicsim.run(aicsim.folder / check[0], *check[1:], command="check")
    assert aicsim("exec", "--record", "aicsim.json", sys.executable, "script.py").status == 0
    (section,) = json.loads((aicsim.folder / "aicsim.json").read_text())["kernels"]
    assert [launch["args"]["rows"] for launch in section["launches"]] == [2, 4]
    assert section["launches"][0]["args"] == {"order[0]": 6, "order[1]": 2, "rows": 2}
    after = aicsim.run(aicsim.folder / check[0], *check[1:], command="check")
    assert (before.status, before.rules()) == (1, ["race"])
    assert (after.status, after.rules("warning"), after.rules("note")) == (0, [], ["race"])
    assert after.kernel["coverage"]["reached"] >= before.kernel["coverage"]["reached"]
    assert "rows=2" in aicsim("run", *check).output

    aicsim.write("script.py", SCRIPT.replace("(2, 4, 4)", "(2, 3)"))
    assert aicsim("exec", "--record", "aicsim.json", sys.executable, "script.py").status == 1
    faulty = aicsim.run(aicsim.folder / check[0], *check[1:], command="check")
    assert (
        faulty.rules() == ["race"]
        and aicsim(*faulty.findings[0]["command"].replace("'", "").split()[1:]).status == 1
    )


def test_a_launch_file_of_the_users_own_is_not_replaced(aicsim):
    text = '{"version": 1, "kernels": [{"files": "*.cpp", "blocks": 2}]}'
    path = aicsim.write("aicsim.json", text)
    run = aicsim("exec", "--record", path, "touch", "ran")
    assert run.status == 2 and "will not replace it" in run.output
    assert path.read_text() == text and not (aicsim.folder / "ran").exists()


def test_a_program_records_its_tasks(aicsim):
    shutil.copytree(ROOT / "examples/decode_layer", aicsim.folder / "layer")
    assert aicsim("program", "layer", "--record", "aicsim.json").status == 0
    sections = json.loads((aicsim.folder / "aicsim.json").read_text())["kernels"]
    assert len(sections) == 5 and all("0.shape[0]?" in one["launches"][0]["args"] for one in sections)
    checked = aicsim("check", "layer/kernels")
    assert checked.status == 0 and "5 clean" in checked.output, checked.output
