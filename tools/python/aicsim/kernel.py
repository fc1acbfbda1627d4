"""A kernel that is compiled once, and launched in this process."""

import operator
import os
import weakref
from collections.abc import Iterable, Mapping
from typing import Any, Optional, Union

from aicsim import native
from aicsim.arguments import is_tensor, to_argument
from aicsim.native import Text
from aicsim.result import KernelError, Result

MOST_BLOCKS = 65535


def _as_list(values: Union[Text, Iterable[Text]]) -> list[Text]:
    return [values] if isinstance(values, (str, os.PathLike)) else list(values)


class Kernel:
    """What is left out is inferred, as by `aicsim run`. Raises aicsim.Error if the file does not compile."""

    def __init__(
        self,
        file: Text,
        *,
        arch: str = "",
        chip: Text = "",
        entry: str = "",
        core: str = "",
        include: Union[Text, Iterable[Text]] = (),
        defines: Union[str, Iterable[str], Mapping[str, object]] = (),
        values: bool = True,
    ) -> None:
        self.file = os.fspath(file)
        if isinstance(defines, Mapping):
            defines = [
                f"{name}={int(value) if isinstance(value, bool) else value}"
                for name, value in defines.items()
            ]
        pairs = [("arch", arch), ("chip", chip), ("entry", entry), ("core", core)]
        pairs += [("values", "on" if values else "off")]
        pairs += [("include", folder) for folder in _as_list(include)]
        pairs += [("define", define) for define in _as_list(defines)]
        library = native.library()
        self._handle = native.checked(library.aicsim_kernel_open(os.fsencode(file), native.settings(pairs)))
        weakref.finalize(self, library.aicsim_kernel_close, self._handle).atexit = False

    def launch(
        self,
        /,
        *arguments: Any,
        blocks: int = 1,
        timeout: float = 60,
        trace: Optional[Text] = None,
        schedule: Union[str, int, None] = None,
        trap_nan: bool = False,
        gather: bool = True,
        **named: Any,
    ) -> Result:
        """Arguments go by position or by name, and those left out are invented. Arrays are changed in place.

        Raises KernelError if the kernel crashes or goes out of bounds. With gather=False the launch is kept
        out of the verdict of `aicsim exec` and `pytest --aicsim`.
        """
        if not 1 <= operator.index(blocks) <= MOST_BLOCKS:
            raise ValueError(f"a launch takes 1 to {MOST_BLOCKS} blocks, not {blocks}")
        if not timeout > 0:
            raise ValueError(f"the timeout must be positive, not {timeout}")
        values = {**{str(position): value for position, value in enumerate(arguments)}, **named}
        on_device = {id(v): v for v in values.values() if is_tensor(v) and v.device.type == "npu"}
        copies = {key: tensor.cpu() for key, tensor in on_device.items()}
        packed = [to_argument(name, copies.get(id(value), value)) for name, value in values.items()]
        settings = [
            ("blocks", str(operator.index(blocks))),
            ("timeout", str(float(timeout))),
            ("trace", trace or ""),
            ("trap", "nan" if trap_nan else ""),
            ("gather", "on" if gather else "off"),
        ]
        settings += [("schedule", str(schedule))] if schedule is not None else []
        library = native.library()
        array = (native.Argument * len(packed))(*packed)
        native.checked(
            library.aicsim_kernel_launch(self._handle, array, len(packed), native.settings(settings))
        )
        result = Result(native.text(), library.aicsim_json())
        for key, tensor in on_device.items():
            tensor.detach().copy_(copies[key])
        if result.has_crashed or any(error.rule == "out-of-bounds" for error in result.errors):
            raise KernelError(result)
        return result

    def __repr__(self) -> str:
        return f"Kernel({self.file!r})"
