"""`aicsim program`: simpler's rules of dependency, what a finding says of its task, and what goes wrong."""

import shlex

import numpy as np
import pytest
from programs import FIRST_LINE, KERNELS, run_program

FILL = "SUBMIT(kFill, a.add_inout(x0));"
READ = "SUBMIT(kRead, a.add_input(x0));"
MANUAL = "PTO2_SCOPE(PTO2ScopeMode::MANUAL)"

ORDERED = {
    "read after write": FILL + READ,
    "write after write": FILL + FILL,
    "reads": READ + READ,
    "parts of one tensor": "SUBMIT(kFill, a.add_no_dep(x0)); SUBMIT(kFill, a.add_no_dep(x1));",
    "atomic sums": "for (int i : {0, 1}) SUBMIT(kAdd, a.add_input(y0), a.add_no_dep(x0));",
    "overlapping views": "SUBMIT(kFill, a.add_inout(x));" + READ,
    "creator": "auto t = SUBMIT(kFill, a.add_output(fresh)); SUBMIT(kRead, a.add_no_dep(t.get_ref(0)));",
    "explicit": f"""{MANUAL} {{ auto id = SUBMIT(kFill, a.add_inout(x0)).task_id();
        SUBMIT(kRead, a.add_input(x0), a.set_dependencies(&id, 1)); }}""",
    "through a dummy": f"""{MANUAL} {{ auto id = SUBMIT(kFill, a.add_inout(x0)).task_id();
        CoreTaskArgs d; d.set_dependencies(&id, 1); auto via = rt_submit_dummy_task(d).task_id();
        SUBMIT(kRead, a.add_input(x0), a.set_dependencies(&via, 1)); }}""",
}

# With what the finding must say.
UNORDERED = {
    "write after read": (READ + FILL, "never orders a write after a read"),
    "add_output": (FILL + "SUBMIT(kFill, a.add_output(x0));", "add_output waits for no earlier writer"),
    "undeclared write": ("SUBMIT(kFill, a.add_input(x0));" + READ, "does not declare that"),
    "manual scope": (f"{MANUAL} {{ {FILL} {READ} }}", "only explicit dependencies count"),
    "beyond the view": (
        "SUBMIT(kFill, a.add_inout(x0), a.launch_spec.set_block_num(2)); SUBMIT(kRead, a.add_input(x1));",
        "reaches outside the view",
    ),
    "after its scope": (
        """ChipTensor kept;
        PTO2_SCOPE() { auto made = SUBMIT(kFill, a.add_output(fresh)); kept = made.get_ref(0); }
        SUBMIT(kRead, a.add_input(kept));""",
        "after its scope has ended",
    ),
    "orchestration": ("SUBMIT(kFill, a.add_input(x0)); get_tensor_data(x0, 2, origin);", "get_tensor_data"),
}

BROKEN = {
    "fatal report": ('rt_report_fatal(9, "no room for %d heads", 40);', "no room for 40 heads"),
    "crash": ("*static_cast<volatile int*>(nullptr) = 1;", "crashed"),
    "failed assertion": ("rows(x, 9);", "assertion"),
    "unknown kernel": ("SUBMIT(17, a.add_input(x0));", "17"),
    "wrong core": ("SUBMIT(kCube, a.add_input(x0));", "cube"),
    "no task": ("", "submitted no task"),
    "too many at once": (
        "SUBMIT(kRead, a.add_input(x0), a.launch_spec.set_block_num(99),"
        "a.launch_spec.set_require_sync_start(1));",
        "99 blocks",
    ),
}


def run_case(aicsim, bodies, name, *options):
    """All cases of a table compile as one orchestration."""
    cases = "".join(f"case {i}: {{ {body} }} break;\n" for i, body in enumerate(bodies.values()))
    body = f"const uint64_t which = orch_args.scalar(0);\nswitch (which) {{\n{cases}}}"
    return run_program(aicsim, body, *options, args={"which": list(bodies).index(name)})


@pytest.mark.parametrize("name", ORDERED)
def test_ordered_tasks_are_clean(aicsim, name):
    run = run_case(aicsim, ORDERED, name)
    assert (run.status, run.findings) == (0, []), run.output


@pytest.mark.parametrize("name", UNORDERED)
def test_a_race_names_its_cause(aicsim, name):
    run = run_case(aicsim, {key: body for key, (body, _) in UNORDERED.items()}, name)
    assert (run.status, run.rules()) == (1, ["task-race"]), run.output
    assert UNORDERED[name][1] in " ".join(run.output.split())


@pytest.mark.parametrize("name", BROKEN)
def test_a_broken_orchestration_gives_its_cause(aicsim, name):
    run = run_case(aicsim, {key: body for key, (body, _) in BROKEN.items()}, name)
    assert run.status == 2 and BROKEN[name][1] in run.kernel["obstacle"]["reason"], run.output


def test_blocks_predicates_and_values(aicsim):
    body = """
        SUBMIT(kFill, a.add_inout(x), a.launch_spec.set_block_num(3));
        const uint32_t third[] = {2, 5};
        for (int i = 0; i < get_tensor_data<float>(x, 2, third); ++i)
            SUBMIT(kAdd, a.add_input(x1), a.add_inout(y0));
        set_tensor_data(y, 2, third, 9.0f);
        for (PredicateOp op : {PredicateOp::EQ, PredicateOp::NE, PredicateOp::GT})
            SUBMIT(kAdd, a.add_input(x0), a.add_inout(y0), a.set_predicate({{&x0, 2, {0, 0}}, op, 0}));
    """
    run = run_program(aicsim, body, save=["x", "y"])
    assert (run.status, run.findings) == (0, []), run.output
    assert list(run.saved["x"][:, 0]) == [1, 2, 3, 0] and (run.saved["y"][0] == 3 * 2 + 2).all()
    assert run.saved["y"][2, 5] == 9


def test_a_mixed_task_runs_a_file_on_each_core(aicsim):
    body = "CoreTaskArgs a; a.add_inout(x); rt_submit_task({kCube, kFill, %s}, a);"
    run = run_program(aicsim, body % "INVALID_KERNEL_ID", save=["x"])
    assert run.status == 0 and list(run.saved["x"][:, 0]) == [1, 0, 0, 7], run.output
    assert run_program(aicsim, body % "kRead").rules() == ["cross-core-race"]


def test_a_graph_is_one_task_to_those_outside(aicsim):
    body = f"""
        GraphTaskArgs whole;
        whole.add_inout(x0);
        rt_submit_graph(+[](const GraphTaskArgs& given) {{
            const ChipTensor& x0 = given.tensor(0).ref();
            {FILL}
        }}, whole);
        SUBMIT(kAdd, a.add_input(x0), a.add_inout(y0));
    """
    run = run_program(aicsim, body, save=["y"], runtime="host_build_graph")
    assert run.status == 0 and (run.saved["y"][0] == 1).all(), run.output


def test_a_host_built_graph_cannot_read_a_result(aicsim):
    run = run_program(aicsim, FILL + "get_tensor_data(x0, 2, origin);", runtime="host_build_graph")
    assert run.status == 2 and run.kernel["obstacle"]["cause"] == "fatal"


def test_a_finding_names_its_task_and_how_to_rerun_it(aicsim):
    moved = "-DTOUCH=TASSIGN(tile, row.data()[0] == 1 ? 4 : 0); TLOAD(tile, row)"
    run = run_program(aicsim, f"SUBMIT(kRead, a.add_input(y0));\n{FILL}\n{READ}", moved)
    (finding,) = run.findings
    assert (finding["rule"], finding["task"]["number"], finding["task"]["kernel"]) == (
        "ub-misaligned",
        2,
        "touch",
    )
    assert ("model/orchestration.cpp", FIRST_LINE + 2) in [
        (at["file"], at["line"]) for at in finding["locations"]
    ]
    alone = aicsim(*shlex.split(finding["command"])[1:])
    assert alone.status == 1 and "ub-misaligned" in alone.output


@pytest.mark.parametrize(
    "left",
    ["set_flag(PIPE_V, PIPE_MTE2, EVENT_ID1)", "set_mask_count(); set_vector_mask(0, 8)"],
    ids=["flag", "mask"],
)
def test_what_a_task_leaves_for_the_next(aicsim, left):
    run = run_program(aicsim, READ + FILL.replace("x0", "y0") * 60, f"-DTOUCH={left}")
    assert run.findings and "touch.cpp" in run.output, run.output
    assert {finding["task"]["kernel"] for finding in run.findings} <= {"touch", "fill"}


@pytest.mark.parametrize(
    "read", ["*(volatile float*)row.data()", "(dcci(row.data(), SINGLE_CACHE_LINE), row.data()[0])"]
)
def test_one_look_at_another_tasks_write_is_no_wait(aicsim, read):
    def warnings_of(body, code):
        run = run_program(aicsim, body, "-DTOUCH=" + code)
        assert run.status == 0, run.output
        return run.rules("warning")

    undeclared = "SUBMIT(kFill, a.add_no_dep(x0));"
    assert warnings_of(undeclared + READ, f"float value = {read}") == ["task-race"]
    assert warnings_of(FILL + READ, f"float value = {read}") == []
    assert warnings_of(READ + undeclared, f"while ({read} == 0) dcci(row.data(), SINGLE_CACHE_LINE)") == []


def test_an_edge_to_leave_out_must_exist(aicsim):
    assert run_program(aicsim, FILL + READ, "--without-edge", "0=1").rules() == ["task-race"]
    run = run_program(aicsim, FILL + READ, "--without-edge", "1=0")
    assert run.status == 2 and "no edge from task 1 to task 0" in run.output


def test_a_task_that_cannot_be_judged_is_named(aicsim):
    aicsim.write("model/odd.cpp", 'extern "C" void kernel_entry(long* args) { no_such_function(); }\n')
    kernels = [*KERNELS, {"func_id": 9, "source": "odd.cpp", "core_type": "aiv"}]
    run = run_program(aicsim, FILL + "SUBMIT(9, a.add_inout(x0));" + READ, kernels=kernels)
    assert run.status == 2 and run.kernel["obstacle"]["task"]["kernel"] == "odd", run.output


def test_a_huge_tensor_costs_what_is_touched(aicsim):
    body = "const ChipTensor& huge = orch_args.tensor(2).ref(); const ChipTensor last = rows(huge, 60000000);"
    body += "SUBMIT(kAdd, a.add_input(last), a.add_inout(y0));"
    args = {"huge.shape[0]": 1 << 26, "huge.shape[1]": 64}
    run = run_program(aicsim, body, "--memory-limit", 1024, args=args, save=["y"])
    assert run.status == 0 and run.saved["y"][0].any(), run.output


def test_values_off_judges_no_made_up_index(aicsim):
    gather = """-DTOUCH=Tile<TileType::Vec, float, 4, 64> big, out;
        Tile<TileType::Vec, int32_t, 4, 64> at, spare;
        GlobalTensor<float, Shape<1, 1, 1, 4, 64>, pto::Stride<256, 256, 256, 64, 1>> all(row.data());
        TASSIGN(big, 0); TASSIGN(out, 1024); TASSIGN(at, 2048); TASSIGN(spare, 3072);
        TEXPANDS(at, 1 << 24); pipe_barrier(PIPE_ALL); %s; pipe_barrier(PIPE_ALL);
        TCVT(at, big, RoundMode::CAST_RINT); pipe_barrier(PIPE_ALL);
        TGATHER(out, big, at, spare)""".replace(
        "\n", ""
    )

    def run_with(source):
        return run_program(aicsim, "SUBMIT(kRead, a.add_input(x));", "--values", "off", gather % source)

    assert run_with("TEXPANDS(big, 3.0f)").status == 0
    assert run_with("TEXPANDS(big, 1e6f)").rules() == ["out-of-bounds"]
    loaded = run_with("TLOAD(big, all)")
    assert (loaded.status, loaded.findings) == (2, []) and "made-up value" in loaded.output


def test_an_input_must_have_a_shape(aicsim):
    run = run_program(aicsim, "const ChipTensor& z = orch_args.tensor(2).ref();" + FILL)
    assert run.status == 2 and "the shape of `z` is unknown" in run.output
    assert run_program(aicsim, FILL, args={"w": np.zeros(4)}).status == 2
