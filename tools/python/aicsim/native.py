"""Finds the program and the library, and declares aicsim/c_interface.h."""

import ctypes
import os
from collections.abc import Iterable
from ctypes import POINTER, c_char_p, c_int, c_size_t, c_uint64, c_void_p
from functools import cache
from pathlib import Path
from typing import Any, Union

Text = Union[str, "os.PathLike[str]"]


class Error(RuntimeError):
    """A kernel cannot be compiled, or cannot take its arguments."""


class Argument(ctypes.Structure):
    _fields_ = [
        ("name", c_char_p),
        ("text", c_char_p),
        ("data", c_void_p),
        ("shape", POINTER(c_uint64)),
        ("rank", c_size_t),
        ("element_bytes", c_size_t),
        ("is_writable", c_int),
    ]


@cache
def prefix() -> Path:
    """The folder with bin and lib: that of the wheel, or else the build or installation that we lie in."""
    here = Path(__file__).parent
    named = [Path(os.environ["AICSIM"]).resolve().parent.parent] if os.environ.get("AICSIM") else []
    for folder in [here / "native", *here.parents, *named]:
        if (folder / "lib/libaicsim.so").is_file():
            return folder
    raise Error(f"libaicsim.so is not beside {here}; install the wheel, or use build/python of a build")


def program() -> Path:
    return prefix() / "bin/aicsim"


@cache
def library() -> ctypes.CDLL:
    loaded = ctypes.CDLL(str(prefix() / "lib/libaicsim.so"))
    signatures: dict[str, tuple[Any, list[Any]]] = {
        "aicsim_text": (c_char_p, []),
        "aicsim_json": (c_char_p, []),
        "aicsim_kernel_open": (c_void_p, [c_char_p, POINTER(c_char_p)]),
        "aicsim_kernel_launch": (c_int, [c_void_p, POINTER(Argument), c_size_t, POINTER(c_char_p)]),
        "aicsim_kernel_close": (None, [c_void_p]),
        "aicsim_gathering_open": (c_void_p, [c_char_p]),
        "aicsim_gathering_judge": (c_int, [c_void_p, c_char_p]),
        "aicsim_gathering_close": (c_int, [c_void_p]),
        "aicsim_cache_shelf": (c_int, [c_char_p]),
    }
    for name, (result, parameters) in signatures.items():
        function = getattr(loaded, name)
        function.restype, function.argtypes = result, parameters
    return loaded


def text() -> str:
    return os.fsdecode(library().aicsim_text())


def checked(answer: Union[int, None]) -> int:
    if answer is None or answer < 0:
        raise Error(text())
    return answer


def settings(pairs: Iterable[tuple[str, Text]]) -> "ctypes.Array[c_char_p]":
    words = [os.fsencode(word) for pair in pairs for word in pair]
    return (c_char_p * (len(words) + 1))(*words)
