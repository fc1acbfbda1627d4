"""`aicsim c++`, the ACL runtime, and the launches that `run` and `check` take from wrappers."""

import json
import shutil
import subprocess
import sys

import pytest
from conftest import IS_SANITIZED, ROOT, Aicsim

EXAMPLE = ROOT / "examples/host_program"

KERNELS = """
#include <pto/pto-inst.hpp>
#define KERNEL extern "C" __global__ AICORE void
struct Tiling { int32_t first; double step; };
template <class T>
static __global__ AICORE void fill(__gm__ T* out, Tiling tiling, int, half last) {
    out[0] = tiling.first + tiling.step + last + get_block_num();
    dcci(out, cache_line_t::SINGLE_CACHE_LINE);
}
KERNEL overrun(__gm__ float* data) {
    pto::Tile<pto::TileType::Vec, float, 1, 64> tile;
    pto::GlobalTensor<float, pto::Shape<1, 1, 1, 1, 64>, pto::Stride<1, 1, 1, 64, 1>> from(data);
    TASSIGN(tile, 0);
    TLOAD(tile, from);  // line 14
}
KERNEL crash(__gm__ int32_t* data) { data[0] = 7 / data[1]; }
KERNEL warm_up() {}
#define JOIN(a, b) a##b
void launch_fill(float* out, void* stream) { JOIN(fi, ll)<<<1, nullptr, stream>>>(out, {40, 0.5}, 0, 1.5f); }
"""
MAIN = """
#include <acl/acl.h>
#include <stdio.h>
#include <string.h>
extern "C" __global__ void overrun(float*), crash(int32_t*), warm_up();
void launch_fill(float* out, void* stream);
int main(int, char** words) {
    const auto is = [&](const char* word) { return strcmp(words[1], word) == 0; };
    void* data;
    aclrtMalloc(&data, 128, ACL_MEM_MALLOC_HUGE_FIRST);
    warm_up<<<1>>>();
    if (is("fill")) launch_fill((float*)data, nullptr);
    for (int i = 0; is("overrun") && i < 3; ++i) overrun<<<1, nullptr, nullptr>>>((float*)data);
    if (is("crash")) crash<<<1, nullptr, nullptr>>>((int32_t*)data);
    if (is("no-blocks")) warm_up<<<0>>>();
    float values[64];
    const int synchronised = aclrtSynchronizeStream(nullptr);
    const int copied = aclrtMemcpy(values, 256, data, is("copy") ? 256 : 4, ACL_MEMCPY_DEVICE_TO_HOST);
    printf("%d %d %g", synchronised, copied, copied ? 0 : values[0]);
}
"""


def execute(aicsim, *words, options=""):
    env = {**aicsim.env, "AICSIM_OPTIONS": options}
    return subprocess.run(words, cwd=aicsim.folder, env=env, capture_output=True, text=True, timeout=100)


def build(aicsim, *words):
    run = aicsim("c++", *words)
    assert run.status == 0, run.output


@pytest.fixture(scope="module", name="program")
def fixture_program(tmp_path_factory):
    """Built in steps with the device compiler's flags; the sources are gone when it runs."""
    aicsim = Aicsim(tmp_path_factory.mktemp("host"))
    sources = [aicsim.write("kernels.cpp", KERNELS), aicsim.write("main.cpp", MAIN)]
    device = "-xcce --cce-aicore-arch=dav-c220-vec -Xhost-start -Xhost-end -mllvm -cce-aicore-addr-transform"
    build(aicsim, *device.split(), "-O2", "-MD", "-c", "kernels.cpp")
    build(aicsim, "main.cpp", "kernels.o", "--cce-fatobj-link", "-lascendcl", "-lruntime", "-o", "program")
    for source in sources:
        source.unlink()
    return aicsim


def test_arguments_arrive_as_in_any_call(program):
    run = execute(program, "./program", "fill")
    assert (run.returncode, run.stdout, run.stderr) == (0, "0 0 43", "")
    assert "kernels.cpp" in (program.folder / "kernels.d").read_text()


def test_a_finding_is_printed_once_and_fails_the_process(program):
    run = execute(program, "./program", "overrun", options="--json 'the report.json' --trace=t.json")
    assert (run.returncode, run.stdout) == (1, "0 0 0")
    assert run.stderr.count("error[out-of-bounds]") == 1 and "TLOAD(tile, from);" in run.stderr
    launches = json.loads((program.folder / "the report.json").read_text())["kernels"]
    assert [(k["entry"], k["findings"][0]["locations"][0]["line"]) for k in launches] == [("overrun", 14)] * 3
    assert json.loads((program.folder / "t.4.json").read_text())
    assert execute(program, "./program", "overrun", options="--baseline 'the report.json'").returncode == 0


@pytest.mark.parametrize(
    "word, options, printed, cause",
    [
        ("crash", "", "507035 0 0", "division by zero"),
        ("no-blocks", "", "507035 0 0", "1 to 65535 blocks"),
        ("idle", "", "0 0 0", "no instruction ran"),
        ("copy", "", "0 100000 0", "256 bytes at offset 0 of an allocation of 128"),
        ("fill", "--jsno x", "", "unknown option `--jsno`"),
    ],
)
def test_what_goes_wrong_is_named(program, word, options, printed, cause):
    run = execute(program, "./program", word, options=options)
    assert (run.returncode, run.stdout) == (2, printed)
    assert cause in run.stderr


def test_the_examples(aicsim):
    build(aicsim, "-fPIC", "-shared", EXAMPLE / "scale_kernel.cpp", "-o", "libscale.so")
    run = execute(aicsim, sys.executable, EXAMPLE / "scale.py", "./libscale.so")
    assert (run.returncode, run.stderr) == (0, "") and "matches" in run.stdout

    build(aicsim, EXAMPLE / "main.cpp", aicsim.folder / "libscale.so", "-o", "scale")
    run = execute(aicsim, "./scale", options="--json report.json")
    timing = json.loads((aicsim.folder / "report.json").read_text())["kernels"][0]["timing"]
    assert run.stdout == f"0 of 8192 values are wrong; the launch took {timing['microseconds']:.2f} us\n"


@pytest.mark.skipif(IS_SANITIZED, reason="the sanitizer cannot start under the cap on a compiler's memory")
def test_cxx_may_name_aicsim_itself(aicsim):
    shutil.copy(EXAMPLE / "scale_kernel.cpp", aicsim.folder)
    aicsim.env["CXX"] = f"{aicsim.program} c++"
    build(aicsim, "--npu-arch=dav-3510", "-c", "scale_kernel.cpp")


@pytest.mark.parametrize(
    "words, cause",
    [("--npu-arch=dav-9999 k.cpp", "dav-9999"), ("-c k.cpp", "k.cpp:2"), ("-E k.cpp", "device code")],
)
def test_a_build_that_fails_says_why(aicsim, words, cause):
    aicsim.write("k.cpp", "__global__ void k() {\n missing();\n}\n")
    run = aicsim("c++", *words.split())
    assert run.status == 2 and cause in run.output and not (aicsim.folder / "k.o").exists()


def test_run_takes_what_a_wrapper_fixes(aicsim):
    kernel = """
    template <class T> __global__ void k(__gm__ T* x, __gm__ T* bias, int32_t rows, int32_t n) {
        if (bias == nullptr && rows == 7 && x[n] == T(0)) pipe_barrier(PIPE_ALL);
    }
    template <class T> void launch(T* x, int32_t n, void* s) { k<T><<<3, nullptr, s>>>(x, nullptr, 7, n); }
    template void launch(half*, int32_t, void*);
    void other(float* x, int32_t n, void* s) { k<float><<<n, nullptr, s>>>(x, x, n, 5); }
    """

    def launched(*options):
        report = aicsim.run(kernel, *options).kernel
        return report["blocks"], report["args"]

    assert launched("--entry", "k<half>") == (3, {"bias": "null", "rows": 7, "n": 16, "x.fill": 0})
    assert launched("--entry", "k<half>", "--blocks", "2", "--arg", "rows=7")[0] == 2
    assert launched("--entry", "k<float>", "--arg", "rows=7") == (1, {"rows": 7, "n": 5})


def test_a_store_to_the_ffts_address_is_a_signal(aicsim):
    kernel = """
    __global__ void k(__gm__ uint64_t* ffts) {
        set_ffts_base_addr((uint64_t)ffts);
    #ifdef __DAV_CUBE__
        st_dev(1 | 2 << 4 | ID << 8, ffts, 0);
    #else
        wait_flag_dev(3);
    #endif
    }
    """
    assert aicsim.run(kernel, "--core", "mixed", "-DID=3").findings == []
    assert "deadlock" in aicsim.run(kernel, "--core", "mixed", "-DID=4").rules()


def test_the_kind_of_core_follows_the_code(aicsim):
    build(aicsim, "--npu-arch=dav-2201", EXAMPLE / "main.cpp", EXAMPLE / "scale_kernel.cpp", "-o", "scale")
    assert execute(aicsim, "./scale", options="--json report.json").returncode == 0
    assert json.loads((aicsim.folder / "report.json").read_text())["kernels"][0]["core"] == "vector"

    kernel = "#if __DAV_VEC__\n#elif __DAV_CUBE__\n__global__ void k(__gm__ int* x) { x[0] = 1; }\n#endif\n"
    assert aicsim.run(kernel).kernel["core"] == "cube"


def test_a_plain_source_can_include_the_headers_without_naming_a_standard(aicsim):
    aicsim.write("plain.cpp", "#include <pto/common/type.hpp>\nint bytes() { return sizeof(half); }\n")
    result = aicsim("c++", "-c", "plain.cpp", "-o", "plain.o", env={"CXX": "clang++"})
    assert result.status == 0, result.output
