"""Kernels in Ascend C: queues, tensors, the compiler's synchronisation, and the words of findings."""

import numpy as np
import pytest
from ascend_c import LIBRARY, STEPS, kernel_with, loop, run_body

X = np.arange(128, dtype=np.float32)
CHAINED = loop(compute="Adds(b, a, 1.0f, 64); Adds(b, b, 1.0f, 64);")


def test_a_sound_pipeline_is_clean_and_right(aicsim):
    run = run_body(aicsim, loop(), args={"in": X, "out": 0 * X}, save=["out"])
    assert (run.status, run.findings) == (0, [])
    assert (run.saved["out"] == X + 1).all()


def test_a_kernel_that_never_asks_for_its_block_is_checked_on_one(aicsim):
    run = run_body(aicsim, loop(), command="check")
    assert (run.status, run.kernel["explored"]["blocks"]) == (0, [1])


def test_without_the_library_the_message_says_how_to_give_it(aicsim):
    run = aicsim.run(kernel_with(loop()))
    assert run.status == 2 and "--ascend-c DIR" in run.kernel["reason"]


def test_a_folder_that_is_no_library_is_named(aicsim):
    run = aicsim.run(kernel_with(loop()), "--ascend-c", aicsim.folder)
    assert run.status == 2 and "neither a checkout of asc-devkit" in run.output


def test_the_library_is_found_in_a_toolkit_or_a_launch_file(aicsim):
    (aicsim.folder / "asc").symlink_to(LIBRARY)
    assert aicsim.run(kernel_with(loop()), env={"ASCEND_HOME_PATH": str(aicsim.folder)}).status == 0
    aicsim.write("aicsim.json", '{"version": 1, "kernels": [{"files": "*.cpp", "ascend_c": "asc"}]}')
    assert aicsim.run(kernel_with(loop())).status == 0


@pytest.mark.parametrize(
    "changed, rule, words",
    [
        ({"enqueue": "", "dequeue": ""}, "race", "`Adds` may read `a` before `DataCopy`"),
        ({"enqueue": ""}, "queue-protocol", "queue `queue`, which is empty"),
        ({"free": ""}, "queue-protocol", "`AllocTensor` hangs"),
        ({"free": STEPS["free"] * 2}, "queue-protocol", "after `FreeTensor` has freed it"),
        ({"compute": STEPS["free"], "free": STEPS["compute"]}, "queue-protocol", "`Adds` uses `a` after"),
        ({"enqueue": STEPS["enqueue"] * 2}, "queue-protocol", "is full"),
        ({"load": "DataCopy(a, x, 72);"}, "out-of-bounds", "writes 32 bytes past the end of `a`"),
        ({"compute": "Adds(b[8], a, 1.0f, 64);"}, "out-of-bounds", "past the end of `b[8]`"),
        ({"compute": "Adds(b, a, 1.0f, 72);"}, "out-of-bounds", "reads 32 bytes past the end of `a`"),
        ({"compute": "b.SetValue(64, 1.0f);"}, "out-of-bounds", "`SetValue` writes"),
        ({"compute": "Adds(b, a[1], 1.0f, 8);"}, "ub-misaligned", "`Adds` reads `a[1]`"),
    ],
)
def test_a_fault_is_told_in_the_kernels_own_words(aicsim, changed, rule, words):
    run = run_body(aicsim, loop(**changed))
    assert run.status == 1
    found = [f for f in run.findings if f["rule"] == rule and words in f["message"]]
    assert found, run.output
    assert found[0]["locations"][0]["file"].endswith("kernel.cpp")


def test_a_comparison_may_read_to_the_end_of_its_repeat(aicsim):
    def rules_with(count):
        return run_body(
            aicsim, loop(free=f"IsPositive(spare.Get<uint8_t>(), a[32], {count});" + STEPS["free"])
        ).rules()

    assert rules_with(32) == []
    assert "out-of-bounds" in rules_with(96)


def test_a_queue_without_memory_is_named(aicsim):
    run = run_body(aicsim, "TQue<TPosition::VECIN, 1> bare; bare.AllocTensor<float>();")
    assert run.rules() == ["queue-protocol"] and "InitBuffer" in run.findings[0]["message"]


def test_the_compilers_synchronisation_is_on_unless_it_is_turned_off(aicsim):
    on, off = run_body(aicsim, CHAINED), run_body(aicsim, CHAINED, "--auto-sync", "off")
    assert (on.findings, on.kernel["ascend_c"]["auto_sync"]) == ([], True)
    assert (off.rules(), off.kernel["ascend_c"]["auto_sync"]) == (["race"], False)


def test_an_inserted_flag_orders_all_that_follows(aicsim):
    body = """auto a = spare.Get<float>();
        DataCopy(a, x, 64);
        %s
        Adds(a, a, 1.0f, 64);"""
    assert run_body(aicsim, body % "").rules() == ["race"]
    assert run_body(aicsim, body % "a.GetValue(0);").findings == []
    assert run_body(aicsim, body % "a.GetValue(0);", "--auto-sync", "off").rules() == ["race"]


@pytest.mark.parametrize(
    "cmake, is_on",
    [
        ("add_library(k kernel.cpp)\ntarget_compile_options(k PRIVATE --cce-auto-sync=off)", False),
        (
            "\ufeffSET(S kernel.cpp)\r\nadd_library (k ${S})\r\n"
            "target_compile_options(k --cce-auto-sync=off)",
            False,
        ),
        ("add_library(k other.cpp)\ntarget_compile_options(k PRIVATE --cce-auto-sync=off)", True),
        ("add_ops_compile_options(OP_NAME Kernel OPTIONS --cce-auto-sync=off)", False),
        ("add_ops_compile_options(OP_NAME Other OPTIONS --cce-auto-sync=off)", True),
        ("if(CHIP STREQUAL ascend950)\nadd_compile_options(--cce-auto-sync=off)\nendif()", True),
        ("# add_compile_options(--cce-auto-sync=off)", True),
    ],
)
def test_the_setting_is_read_from_cmake(aicsim, cmake, is_on):
    aicsim.write("CMakeLists.txt", cmake)
    assert run_body(aicsim, CHAINED).rules() == ([] if is_on else ["race"])


def test_a_table_of_operators_that_cannot_be_read_is_named(aicsim):
    table = "scripts/kernel/binary_config/ascendc_config.json"
    aicsim.write(table, '[{"name": "Kernel", "auto_sync": false}]')
    assert run_body(aicsim, CHAINED).rules() == ["race"]
    aicsim.write(table, '[{"name": "Kernel", "auto_sync": false},]')
    broken = run_body(aicsim, CHAINED)
    assert broken.status == 2 and "ascendc_config.json" in broken.output
    assert run_body(aicsim, CHAINED, "--auto-sync", "on").status == 0


def test_a_macro_is_read_from_cmake_unless_it_is_given(aicsim):
    cmake = (
        'set(N "64" CACHE STRING "")\nadd_library(k kernel.cpp)\ntarget_compile_definitions(k PRIVATE N=${N})'
    )
    aicsim.write("CMakeLists.txt", cmake)
    body = loop(load="DataCopy(a, x, N);")
    assert run_body(aicsim, body).status == 0
    assert "out-of-bounds" in run_body(aicsim, body, "-DN=72").rules()


def test_a_fix_is_written_in_ascend_c(aicsim):
    body = loop(compute="Adds(b, a, 1.0f, 64);\nAdds(b, b, 1.0f, 64);")
    assert run_body(aicsim, body, "--auto-sync", "off", "--fix", command="check").status == 0
    assert "AscendC::PipeBarrier<PIPE_V>();" in (aicsim.folder / "kernel.cpp").read_text()


def test_advice_leaves_the_flags_of_queues_alone(aicsim):
    run = run_body(aicsim, loop(free=STEPS["free"] + "\nPipeBarrier<PIPE_ALL>();"), "--advise")
    assert [place["call"] for f in run.findings for place in f["locations"]] == ["PipeBarrier"]


def test_the_accumulator_holds_a_sum(aicsim):
    body = loop(compute="Adds(b, a, Total(spare.Get<float>(), a, 64), 64);")
    run = run_body(aicsim, body, args={"in": X, "out": 0 * X}, save=["out"])
    rows = X.reshape(2, 64)
    assert (run.saved["out"] == (rows + rows.sum(axis=1, keepdims=True)).ravel()).all()


def test_a_branch_on_the_accumulator_has_its_value_when_only_checking(aicsim):
    body = loop(compute="Adds(b, a, 1.0f, Total(spare.Get<float>(), a, 64) > 100 ? 72 : 64);")
    assert "out-of-bounds" in run_body(aicsim, body, args={"in": X}, command="check").rules()


def test_the_librarys_messages_are_no_race_but_the_kernels_own_stores_are(aicsim):
    body = """auto* box = (__gm__ uint32_t*)out;
        auto message = spare.Get<uint32_t>();
        for (int i = 0; i < 8; ++i) message.SetValue(i, 1);
        if (GetBlockIdx() == 0) Peek(box);
        else %s;"""

    def rules_with(posting):
        return run_body(aicsim, body % posting, "--blocks", 2, args={"out": 0 * X}).rules()

    assert rules_with("Post(box, message.data())") == []
    assert rules_with("DataCopy(GlobalTensor<uint32_t>{box}, message, 8)") == ["cross-core-race"]


def test_a_fault_on_an_invented_struct_is_a_warning(aicsim):
    source = kernel_with(loop(load="DataCopy(a, x, 72 + tiling.more);")).replace(
        "out)", "out, Tiling tiling)"
    )
    source = "struct Tiling { int more; };\n" + source
    invented = aicsim.run(source, "--ascend-c", LIBRARY)
    assert invented.rules() == [] and "out-of-bounds" in invented.rules("warning")
    assert "out-of-bounds" in aicsim.run(source, "--ascend-c", LIBRARY, args={"tiling.more": 0}).rules()


def sized_kernel(parameter, **steps):
    source = kernel_with(loop(**steps)).replace("out)", f"out, {parameter})")
    return "struct Tiling { int rows; };\n" + source.replace("i < 2", "i < ROWS")


@pytest.mark.parametrize("parameter, rows", [("Tiling t", "t.rows"), ("__gm__ int* sizes", "sizes[0]")])
def test_a_missing_order_that_every_invented_struct_shows_is_an_error(aicsim, parameter, rows):
    def check(**steps):
        return aicsim.run(
            sized_kernel(parameter, **steps), "--ascend-c", LIBRARY, f"-DROWS={rows}", command="check"
        )

    assert "race" in check(enqueue="", dequeue="").rules()
    with_one_row = check(
        enqueue=f"if ({rows} != 5) queue.EnQue(a);", dequeue=f"if ({rows} != 5) a = queue.DeQue<float>();"
    )
    assert with_one_row.rules() == [] and "race" in with_one_row.rules("warning"), with_one_row.output


def test_a_count_of_buffers_that_is_invented_as_zero_is_a_warning(aicsim):
    source = sized_kernel("unsigned buffers").replace("(queue, 1,", "(queue, buffers > 0 ? 1 : 0,")
    run = aicsim.run(source, "--ascend-c", LIBRARY, "-DROWS=2", command="check")
    assert run.rules() == [] and "queue-protocol" in run.rules("warning"), run.output


def test_a_member_of_a_packed_struct_need_not_be_aligned(aicsim):
    body = "struct __attribute__((packed)) P { int a; long b; }; out[0] = %s;"
    assert run_body(aicsim, body % "((__gm__ P*)in)->b", args={"in": X}).findings == []
    assert run_body(aicsim, body % "*(__gm__ long*)(in + 1)", args={"in": X}).rules() == ["misaligned"]


@pytest.mark.parametrize("kind, cores", [("1_1", 1), ("1_2", 2)])
def test_a_mixed_block_has_the_vector_cores_that_it_declares(aicsim, kind, cores):
    source = f"""#include "kernel_operator.h"
extern "C" __global__ __aicore__ void k(__gm__ int* out) {{
    KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_MIX_AIC_{kind});
#ifdef __DAV_CUBE__
    wait_flag_dev(3);
    ffts_cross_core_sync(PIPE_FIX, 1 | 2 << 4 | 4 << 8);
#else
    ffts_cross_core_sync(PIPE_MTE3, 1 | 2 << 4 | 3 << 8);
    wait_flag_dev(4);
    out[16 * (2 * get_block_idx() + get_subblockid())] = get_subblockdim();
#endif
}}
"""
    run = aicsim.run(
        source, "--ascend-c", LIBRARY, "--blocks", 2, args={"out": np.zeros(64, np.int32)}, save=["out"]
    )
    assert (run.status, run.findings) == (0, []), run.output
    assert list(run.saved["out"][::16]) == 2 * [cores, 2 * (cores - 1)]


@pytest.mark.parametrize("form, severities", [(0, []), (1, ["error"]), (2, ["warning"])])
def test_a_form_that_a_release_build_skips_is_reported(aicsim, form, severities):
    run = run_body(aicsim, f"TakeForm({form});\n{loop()}")
    assert [(f["rule"], f["severity"]) for f in run.findings] == [
        ("invalid-instruction", s) for s in severities
    ]


def test_the_library_may_load_its_next_scales_straight_after_a_fixpipe(aicsim):
    source = """#include "kernel_operator.h"
extern "C" __global__ __cube__ void k(__gm__ half* out) {
    for (int i = 0; i < 2; ++i) AscendC::StoreScaled(out + 256 * i, nullptr);
}
"""
    run = aicsim.run(source, "--ascend-c", LIBRARY)
    assert "reason" not in run.kernel and "race" not in run.rules(), run.output


def test_a_kernel_that_needs_hccl_is_told_so(aicsim):
    run = run_body(aicsim, "out[0] = *GetHcclContext<0>();")
    assert run.status == 2 and "HCCL" in run.kernel["reason"]


def test_a_kernel_that_is_built_for_another_chip_is_judged_only_on_request(aicsim):
    cmake = "add_library(k kernel.cpp)\nadd_compile_options($<$<COMPILE_LANGUAGE:ASC>:--npu-arch=%s>)"
    aicsim.write("CMakeLists.txt", cmake % "dav-3510")
    refused = run_body(aicsim, loop())
    assert refused.status == 2 and "builds it for dav-3510" in refused.kernel["reason"]
    assert run_body(aicsim, loop(), "--arch", "a2a3").status == 0
    aicsim.write("CMakeLists.txt", cmake % "dav-2201")
    assert run_body(aicsim, loop()).status == 0


def test_a_host_program_launches_it(aicsim):
    main = """#include <acl/acl.h>
#include <initializer_list>
int main() {
    void *in, *out;
    for (void** memory : {&in, &out}) aclrtMalloc(memory, 512, ACL_MEM_MALLOC_HUGE_FIRST);
    k<<<1, nullptr, nullptr>>>(in, out);
    return aclrtSynchronizeDevice();
}
"""
    head = 'extern "C" __global__ __aicore__ void k(__gm__ float* in, __gm__ float* out)'
    heads = f"#if 0\n{head.replace('__aicore__', '__cube__')}\n#else\n{head}\n#endif\n"
    for_a5 = "#if __NPU_ARCH__ != 2201\n__simd_vf__ inline void f() { Reg::UpdateMask(); }\n#endif\n"
    aicsim.write("main.asc", kernel_with(loop(enqueue="", dequeue="")).replace(head, heads) + for_a5 + main)
    built = aicsim("c++", "--ascend-c", LIBRARY, "--npu-arch=dav-2201", "main.asc", "-o", "app")
    assert built.status == 0, built.output
    assert "error[race]: `Adds` may read `a`" in aicsim("exec", "./app").output
