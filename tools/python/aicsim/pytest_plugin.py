"""`pytest --aicsim`. Without that option it only skips the tests that need a vendor's operator."""

import os
import shlex
import sys
from collections.abc import Generator
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Callable, Optional, TypeVar, cast

import pytest

from aicsim.gathering import Gathering, Summary
from aicsim.native import Error

SESSION = pytest.StashKey[Any]()
GATHERING = pytest.StashKey[Gathering]()
SUMMARY = pytest.StashKey[Summary]()

Hook = TypeVar("Hook")


def hook(**options: bool) -> Callable[[Hook], Hook]:
    return cast(Callable[[Hook], Hook], cast(Any, pytest).hookimpl(**options))


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("aicsim")
    group.addoption(
        "--aicsim",
        action="store_true",
        help="run kernels on aicsim, and fail the tests whose kernels are faulty",
    )
    group.addoption(
        "--aicsim-record",
        metavar="FILE.json",
        default="",
        help="write the launches as a launch file; beside --aicsim, --record is short for this",
    )
    group.addoption(
        "--aicsim-schedule", metavar="worst|SEED", default="", help="compute values in another legal order"
    )
    group.addoption(
        "--aicsim-values",
        choices=("on", "off"),
        default="on",
        help="off: only check and time simpler's scene tests, without making their large tensors",
    )
    group.addoption("--aicsim-keep", metavar="DIR", help="keep each scene test's program and its report here")
    group.addoption("--aicsim-args", metavar="WORDS", default="", help="more options for `aicsim program`")


@hook(tryfirst=True)
def pytest_load_initial_conftests(
    early_config: pytest.Config, parser: pytest.Parser, args: list[str]
) -> None:
    """A conftest.py may use torch.npu or the toolkit's folder as it is imported."""
    if not early_config.known_args_namespace.aicsim:
        return
    # Only now, so that a project's own options of these names keep working without --aicsim.
    for name in ("record", "schedule"):
        parser.getgroup("aicsim").addoption(
            f"--{name}", dest=f"aicsim_{name}", default="", help=f"see --aicsim-{name}"
        )
    options = parser.parse_known_args(args)
    if options.aicsim_schedule:
        schedule = shlex.quote(options.aicsim_schedule)
        os.environ["AICSIM_OPTIONS"] = f"{os.environ.get('AICSIM_OPTIONS', '')} --schedule {schedule}"
    try:
        early_config.stash[GATHERING] = Gathering(options.aicsim_record)
    except Error as error:
        raise pytest.UsageError(f"--aicsim: {error}") from error

    def clean_up() -> None:
        close_gathering(early_config)

    early_config.add_cleanup(clean_up)
    # torch looks for its backends only once, and another plug-in may have imported it.
    if "torch" in sys.modules:
        import_module("torch_npu")


def close_gathering(config: pytest.Config) -> Optional[Summary]:
    gathering = config.stash.get(GATHERING, None)
    if gathering is None:
        return None
    del config.stash[GATHERING]
    try:
        return gathering.close()
    except Error as error:
        return Summary(2, f"aicsim: {error}\n")


def passed_on(options: Any, prefix: str) -> list[str]:
    values = {
        "record": options.aicsim_record and os.path.abspath(options.aicsim_record),
        "schedule": options.aicsim_schedule,
    }
    return [f"{prefix}{name}={value}" for name, value in values.items() if value]


@hook(tryfirst=True)
def pytest_configure(config: pytest.Config) -> None:
    options = config.option
    if not options.aicsim or not ("simpler" in sys.modules or find_spec("simpler")):
        return
    kept = Path(options.aicsim_keep).absolute() if options.aicsim_keep else None
    try:
        scenes, sessions = import_module("aicsim.simpler_scenes"), import_module("aicsim.session")
        config.stash[SESSION] = session = sessions.Session(
            sessions.find_aicsim(),
            shlex.split(options.aicsim_args) + passed_on(options, "--"),
            options.aicsim_values == "on",
            kept,
            scenes.find_checkout(),
        )
        scenes.install(session)
    except (ImportError, AttributeError, ValueError) as error:
        raise pytest.UsageError(f"--aicsim cannot stand in for simpler: {error}") from error
    if not session.computes_values:
        options.skip_golden = True

    # simpler starts a pytest of its own for each runtime, and passes on only the options that it knows.
    words = ["--aicsim", f"--aicsim-values={options.aicsim_values}", f"--aicsim-args={options.aicsim_args}"]
    words += [f"--aicsim-keep={kept}"] if kept else []
    words += passed_on(options, "--aicsim-")
    os.environ["PYTEST_ADDOPTS"] = f"{os.environ.get('PYTEST_ADDOPTS', '')} {shlex.join(words)}"


@hook(tryfirst=True)
def pytest_runtest_call(item: pytest.Item) -> None:
    session = item.config.stash.get(SESSION, None)
    if session is None:
        return
    session.begin_test(item.nodeid)
    scene: Any = getattr(item, "instance", None)
    if hasattr(scene, "generate_args"):
        scenes = import_module("aicsim.simpler_scenes")
        scene.generate_args = scenes.noting_arguments(scene.generate_args, session)


@hook(hookwrapper=True, trylast=True)
def pytest_runtest_makereport(item: pytest.Item, call: Any) -> Generator[None, Any, None]:
    report = (yield).get_result()
    if call.excinfo is not None and getattr(call.excinfo.type, "is_vendor_operator", False):
        report.outcome = "skipped"
        report.longrepr = (str(item.path), (item.location[1] or 0) + 1, f"Skipped: {call.excinfo.value}")
    gathering = item.config.stash.get(GATHERING, None)
    # What the fixtures have launched is judged with the test.
    if gathering is None or (call.when == "setup" and report.passed):
        return
    summary = gathering.judge(item.nodeid)
    if summary.status != 0 and not report.failed:
        report.outcome, report.longrepr = "failed", summary.text
    elif summary.text:
        report.sections.append(("aicsim", summary.text))


def pytest_sessionfinish(session: pytest.Session) -> None:
    """Launches outside any test count too."""
    summary = close_gathering(session.config)
    if summary is None:
        return
    # Scene tests are judged one by one.
    if summary.status != 0 or SESSION not in session.config.stash:
        session.config.stash[SUMMARY] = summary
    if session.exitstatus == 0:
        session.exitstatus = summary.status


def pytest_terminal_summary(terminalreporter: Any, config: pytest.Config) -> None:
    summary = config.stash.get(SUMMARY, None)
    if summary is not None and summary.text:
        terminalreporter.section("aicsim")
        terminalreporter.write(summary.text)
