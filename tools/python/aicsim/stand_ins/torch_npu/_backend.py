"""Compiles the C++ half of the stand-in against the user's own torch, once, and loads it."""

import ctypes
import hashlib
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from contextlib import suppress
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

from aicsim import native

torch: Any = import_module("torch")

TESTED_TORCH = "2.10 to 2.13"
SOURCES = sorted((Path(__file__).parent / "backend").glob("*.cpp"))


def _options() -> list[str]:
    extensions: Any = import_module("torch.utils.cpp_extension")
    ours = native.prefix().resolve() / "lib"
    options = ["-std=c++20", "-O1", "-fPIC", "-shared", "-w"]
    options += [f"-D_GLIBCXX_USE_CXX11_ABI={int(torch.compiled_with_cxx11_abi())}"]
    options += [f"-I{folder}" for folder in (ours / "aicsim/include", *extensions.include_paths())]
    for folder in (*extensions.library_paths(), ours):
        options += [f"-L{folder}", "-Xlinker", "-rpath", "-Xlinker", str(folder)]
    return [*options, "-lc10", "-ltorch_cpu", "-laicsim"]


def _compile(path: Path) -> None:
    print(
        f"aicsim: compiling the stand-in for torch_npu against torch {torch.__version__}, once",
        file=sys.stderr,
    )
    compiler = shlex.split(os.environ.get("CXX") or shutil.which("c++") or "clang++")
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        draft = Path(folder, path.name)
        # One unit, as nearly all the time goes into torch's headers.
        others = [word for source in SOURCES[1:] for word in ("-include", str(source))]
        process = subprocess.run(
            [*compiler, *others, SOURCES[0], "-o", draft, *_options()], capture_output=True
        )
        if process.returncode != 0:
            raise ImportError(
                f"aicsim cannot build its stand-in for torch_npu (tested with torch {TESTED_TORCH}):\n"
                + os.fsdecode(process.stderr)[:4000]
            )
        draft.replace(path)


@cache
def backend() -> ctypes.CDLL:
    files = [
        file for file in sorted(Path(__file__).parent.rglob("*")) if file.suffix in (".cpp", ".hpp", ".h")
    ]
    key = repr(
        (torch.__version__, torch.__file__, native.prefix().resolve(), [file.read_bytes() for file in files])
    )
    native.checked(native.library().aicsim_cache_shelf(b"torch"))
    path = Path(native.text(), hashlib.sha256(key.encode()).hexdigest()[:32] + ".so")
    if not path.exists():
        _compile(path)
    with suppress(OSError):
        path.touch()  # the cache evicts what has been unused longest
    loaded = ctypes.CDLL(str(path))
    for function in (loaded.aicsim_torch_stream, loaded.aicsim_default_stream):
        function.restype = ctypes.c_void_p
    for function in (loaded.aclGetRecentErrMsg, loaded.aclrtGetSocName):
        function.restype = ctypes.c_char_p
    return loaded


def acl(function: str, *arguments: Any) -> None:
    status = getattr(backend(), function)(*arguments)
    if status != 0:
        raise RuntimeError(f"{os.fsdecode(backend().aclGetRecentErrMsg())} (error code {status})")
