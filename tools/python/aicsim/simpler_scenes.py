"""Puts aicsim behind simpler's scene tests, in the place of its compilers and its worker."""

import contextlib
import os
import sys
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any, Optional

from aicsim.recording import Json
from aicsim.session import Session
from aicsim.simpler_memory import type_code
from aicsim.simpler_worker import ChipSources, Worker


def find_checkout() -> Optional[Path]:
    """The headers lie beside simpler_setup in a checkout, and inside it in a wheel."""
    package = Path(str(import_module("simpler_setup").__file__)).resolve().parent
    roots = package.parent, package / "_assets"
    return next((root for root in roots if (root / "src/common/task_interface").is_dir()), None)


def kernel_of(incore: Json) -> Json:
    folders = (os.path.expandvars(folder) for folder in map(str, incore.get("extra_include_dirs", ())))
    return {
        **{key: incore[key] for key in ("func_id", "core_type", "name") if key in incore},
        "source": os.path.abspath(incore["source"]),
        "extra_include_dirs": [os.path.abspath(folder) for folder in folders if os.path.isdir(folder)],
    }


def sources_of(spec: Json, *platform_runtime_and_key: object, **named: object) -> ChipSources:
    orchestration = spec["orchestration"]
    program = {key: orchestration[key] for key in ("function_name", "config_name") if orchestration.get(key)}
    kernels = [kernel_of(incore) for incore in spec["incores"]]
    return ChipSources({**program, "source": os.path.abspath(orchestration["source"]), "kernels": kernels})


def replace_everywhere(module: str, name: str, replacement: object) -> None:
    """A conftest.py has imported the original by the time that options are known."""
    original = getattr(import_module(module), name)
    for loaded in list(sys.modules.values()):
        if getattr(loaded, "__dict__", {}).get(name) is original:
            setattr(loaded, name, replacement)


def install(session: Session) -> None:
    Worker.session = session
    replace_everywhere("simpler.worker", "Worker", Worker)
    replace_everywhere("simpler_setup.scene_test", "_compile_chip_callable_from_spec", sources_of)
    # It would clone pto-isa, whose place aicsim's own headers take.
    replace_everywhere("simpler_setup.pto_isa", "ensure_pto_isa_root", lambda *args, **kwargs: "")

    rehosting = import_module("simpler_setup.scene_test")._RehostedTaskArgs
    copy_to_shared_memory = rehosting._rehost_one

    def leave_in_place(self: Any, tensor: Any) -> Any:
        if not tensor.is_contiguous():
            return copy_to_shared_memory(self, tensor)
        return (
            self._worker.memory.wrap_host(tensor.data_ptr(), tensor.numel() * tensor.element_size()),
            tensor,
        )

    rehosting._rehost_one = leave_in_place


def noting_arguments(generate_args: Callable[..., Any], session: Session) -> Callable[..., Any]:
    """Learns the tensors' names. With values off, it also keeps the large ones from being computed."""
    scenes = import_module("simpler_setup.scene_test")
    shapes_only = None if session.computes_values else import_module("aicsim.shapes_only")

    def generate(*args: Any, **kwargs: Any) -> Any:
        with shapes_only.ShapesOnly() if shapes_only else contextlib.nullcontext():
            made = generate_args(*args, **kwargs)
        session.names.clear()
        session.invented_types.clear()
        specs = list(made.specs)
        for index, spec in enumerate(specs):
            tensor = spec.value
            if shapes_only and getattr(tensor, "is_meta", False):
                tensor = shapes_only.with_untouched_memory(tensor)
                dtype = import_module("simpler_setup.torch_interop").torch_dtype_to_datatype(tensor.dtype)
                session.invented_types[tensor.data_ptr()] = type_code(dtype)
                specs[index] = scenes.TensorArg(spec.name, tensor)
            if hasattr(tensor, "data_ptr"):
                session.names[tensor.data_ptr()] = spec.name
        return scenes.TaskArgsBuilder(*specs) if session.invented_types else made

    return generate
