"""`pytest --aicsim`. Without that option it does nothing, and imports nothing."""

import os
import shlex
from importlib import import_module
from pathlib import Path
from typing import Any, TypeVar, cast

import pytest

SESSION = pytest.StashKey[Any]()

Hook = TypeVar("Hook")


def first(hook: Hook) -> Hook:
    return cast(Hook, cast(Any, pytest).hookimpl(tryfirst=True)(hook))


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("aicsim")
    group.addoption("--aicsim", action="store_true", help="run simpler's scene tests on aicsim")
    group.addoption(
        "--aicsim-values",
        choices=("on", "off"),
        default="on",
        help="off: check and time only; large tensors are never made, and no golden values are compared",
    )
    group.addoption("--aicsim-keep", metavar="DIR", help="keep each recorded program and its report here")
    group.addoption("--aicsim-args", metavar="WORDS", default="", help="more options for `aicsim program`")


@first
def pytest_configure(config: pytest.Config) -> None:
    options = config.option
    if not options.aicsim:
        return
    kept = Path(options.aicsim_keep).absolute() if options.aicsim_keep else None
    try:
        scenes, sessions = import_module("aicsim.simpler_scenes"), import_module("aicsim.session")
        config.stash[SESSION] = session = sessions.Session(
            sessions.find_aicsim(),
            shlex.split(options.aicsim_args),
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
    os.environ["PYTEST_ADDOPTS"] = f"{os.environ.get('PYTEST_ADDOPTS', '')} {shlex.join(words)}"


@first
def pytest_runtest_call(item: pytest.Item) -> None:
    session = item.config.stash.get(SESSION, None)
    if session is None:
        return
    session.begin_test(item.nodeid)
    scene: Any = getattr(item, "instance", None)
    if hasattr(scene, "generate_args"):
        scenes = import_module("aicsim.simpler_scenes")
        scene.generate_args = scenes.noting_arguments(scene.generate_args, session)
