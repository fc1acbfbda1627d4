"""aicsim's stand-in for torch_npu: the device "npu", whose kernels run on the simulator."""

import sys
from typing import NoReturn


def _autoload() -> None:
    """torch calls this as it is imported, which may be just below. Importing this package does the work."""


from . import npu  # noqa: E402
from ._backend import backend, torch  # noqa: E402

__version__ = f"{torch.__version__.partition('+')[0]}+aicsim"


class VendorOperatorError(AttributeError):
    """An AttributeError, so that code which asks with hasattr takes its other path. pytest skips the test."""

    is_vendor_operator = True


def __getattr__(name: str) -> NoReturn:
    if name.startswith("__"):
        raise AttributeError(name)
    raise VendorOperatorError(
        f"torch_npu.{name} is the vendor's own code, which aicsim's stand-in does not have"
    )


def _register() -> None:
    backend().aicsim_torch_register()
    torch.utils.rename_privateuse1_backend("npu")
    torch._register_device_module("npu", npu)
    sys.modules["torch.npu"] = npu
    torch.utils.generate_methods_for_privateuse1_backend(for_storage=True)


_register()
