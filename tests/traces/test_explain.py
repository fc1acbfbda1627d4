"""`aicsim explain`, and the manual's examples, each of which is run as it stands."""

import re

import pytest
from ascend_c import run_body
from conftest import ROOT
from programs import run_program

MANUAL = (ROOT / "docs/rules.md").read_text()
EXAMPLES = dict(re.findall(r"^## (\S+)\n.*?```diff\n(.*?)```", MANUAL, re.M | re.S))
DECLARED = re.findall(r'string_view k\w+ = "(.*)"', (ROOT / "isa/rule.hpp").read_text())

# An example's opening comment says how it is launched.
LAUNCHES = {
    "// Two blocks.": ["--core", "vector", "--blocks", 2],
    "// With --trap nan.": ["--core", "vector", "--trap", "nan"],
    "// A cube core.": ["--core", "cube"],
    "// One cube core and two vector cores.": ["--core", "mixed"],
}
IN_SIMPLER = "// In a kernel_entry."
AT_FILE_SCOPE = "// Beside another entry."
IN_ORCHESTRATION = "// In an orchestration."
IN_HOST_CODE = "// In host code."
IN_ASCEND_C = "// In Ascend C."
IN_KERNELS = {
    rule: text
    for rule, text in EXAMPLES.items()
    if not any(place in text for place in (AT_FILE_SCOPE, IN_ORCHESTRATION, IN_HOST_CODE, IN_ASCEND_C))
}

BODY = """
    Tile<TileType::Vec, float, 8, 64> a, b, c;
    TASSIGN(a, 0x0); TASSIGN(b, 0x1000); TASSIGN(c, 0x2000);
    GlobalTensor<float, Shape<1, 1, 1, 8, 64>, pto::Stride<512, 512, 512, 64, 1>> src(in), dst(out);
    ld_dev(in, 0);  // a launch in which no instruction runs is not judged
"""
GLOBAL_ENTRY = 'extern "C" __global__ void k(float* in, float* out, int n, int example) {'
SIMPLER_ENTRY = """#include "tensor.h"
#include "intrinsic.h"
extern "C" void kernel_entry(int64_t* args) {
    ChipTensor* input = reinterpret_cast<ChipTensor*>(args[0]);
    ChipTensor* output = reinterpret_cast<ChipTensor*>(args[1]);
    float* in = reinterpret_cast<float*>(input->buffer.addr);
    float* out = reinterpret_cast<float*>(output->buffer.addr);
    const int64_t example = args[2];
"""


def side(example, sign):
    return "\n".join(line[1:] for line in example.splitlines() if line[0] in " " + sign)


def kernel_of(examples, entry):
    """Example i is faulty as case 2i and fixed as case 2i + 1, so that they compile together."""
    sides = [side(example, sign) for example in examples for sign in "-+"]
    cases = "".join(f"case {i}: {{\n{code}\nbreak; }}\n" for i, code in enumerate(sides))
    head = "#include <pto/pto-inst.hpp>\nusing namespace pto;\n"
    return f"{head}{entry}{BODY}switch (example) {{\n{cases}}}\n}}\n"


def test_the_manual_is_current(aicsim):
    assert aicsim("explain", "--markdown").output == MANUAL
    assert DECLARED and set(DECLARED) <= set(EXAMPLES)


@pytest.mark.parametrize("rule", [rule for rule in EXAMPLES if AT_FILE_SCOPE in EXAMPLES[rule]])
def test_an_example_at_file_scope(aicsim, rule):
    def rules_of(sign):
        run = aicsim.run(kernel_of([], GLOBAL_ENTRY) + side(EXAMPLES[rule], sign) + "\n", command="check")
        return [finding["rule"] for kernel in run.report["kernels"] for finding in kernel["findings"]]

    assert (rules_of("-"), rules_of("+")) == ([rule], [])


@pytest.mark.parametrize("rule", [rule for rule in EXAMPLES if IN_ORCHESTRATION in EXAMPLES[rule]])
def test_an_example_in_an_orchestration(aicsim, rule):
    def rules_of(sign):
        return run_program(aicsim, side(EXAMPLES[rule], sign)).rules()

    assert (rules_of("-"), rules_of("+")) == ([rule], [])


@pytest.mark.parametrize("rule", [rule for rule in EXAMPLES if IN_ASCEND_C in EXAMPLES[rule]])
def test_an_example_in_ascend_c(aicsim, rule):
    def rules_of(sign):
        return [finding["rule"] for finding in run_body(aicsim, side(EXAMPLES[rule], sign)).findings]

    assert (rules_of("-"), rules_of("+")) == ([rule], [])


HOST = """#include <acl/acl.h>
#include <vector>
__global__ void scale(__gm__ float* out, __gm__ float* x) { out[0] = 2 * x[0]; dcci(out, SINGLE_CACHE_LINE); }
int main() {
    std::vector<float> values(64);
    const size_t bytes = sizeof(float) * values.size();
    float *out, *x;
    aclrtStream stream;
    aclrtCreateStream(&stream);
    for (float** memory : {&out, &x}) aclrtMalloc((void**)memory, bytes, ACL_MEM_MALLOC_HUGE_FIRST);
%s
    return aclrtSynchronizeStream(stream);
}
"""


@pytest.mark.parametrize("rule", [rule for rule in EXAMPLES if IN_HOST_CODE in EXAMPLES[rule]])
def test_an_example_in_host_code(aicsim, rule):
    def rules_of(sign):
        source = aicsim.write("main.cpp", HOST % side(EXAMPLES[rule], sign))
        assert aicsim("c++", "--cce-aicore-arch=dav-c220-vec", source, "-o", "app").status == 0
        return re.findall(r"(?m)^(?:error|warning)\[(.*?)\]", aicsim("exec", "./app").output)

    assert (rules_of("-"), rules_of("+")) == ([rule], [])


@pytest.mark.parametrize("rule", IN_KERNELS)
def test_the_example_breaks_its_rule_and_the_fix_mends_it(aicsim, rule):
    assert f"[{rule}]" in aicsim("explain", rule).output
    example = EXAMPLES[rule]
    in_simpler = IN_SIMPLER in example
    alike = [other for other in IN_KERNELS.values() if (IN_SIMPLER in other) == in_simpler]
    source = kernel_of(alike, SIMPLER_ENTRY if in_simpler else GLOBAL_ENTRY)
    options = LAUNCHES.get(example.splitlines()[0].strip(), ["--core", "vector"])
    options = options + ["--advise"] * (rule == "redundant-sync")
    explores = "// n may be 0." in example
    options = options + ["--min-coverage", 0] * explores

    def rules_of(case):
        args = {2: case} if in_simpler else {"example": case} | ({} if explores else {"n": 0})
        run = aicsim.run(source, *options, args=args, command="check" if explores else "run")
        assert run.kernel["verdict"] != "incomplete", run.output
        return {finding["rule"] for finding in run.findings}

    assert rule in rules_of(2 * alike.index(example))
    assert rules_of(2 * alike.index(example) + 1) == set()


@pytest.mark.parametrize(
    "code, rules",
    [
        ("0x800", ["ub-misaligned"]),
        ("507018", ["deadlock", "fifo-protocol"]),
        ("0X801000", ["out-of-bounds"]),
    ],
)
def test_a_device_code_names_its_rules(aicsim, code, rules):
    run = aicsim("explain", code)
    assert run.status == 0 and all(rule in run.output for rule in rules)


@pytest.mark.parametrize("topic", ["rase", "507019", "0x1", "0x", "99999999999999999999999"])
def test_an_unknown_topic_lists_the_rules(aicsim, topic):
    run = aicsim("explain", topic)
    assert run.status == 2 and topic in run.output and "cross-core-race" in run.output
