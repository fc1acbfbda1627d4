"""Python's values as the arguments of the C interface. Neither NumPy nor torch is imported."""

import numbers
import os
from ctypes import c_uint64
from typing import Any

from aicsim.native import Argument


def _array(
    name: str, address: int, array: Any, type_name: str, element_bytes: int, is_writable: bool
) -> Argument:
    if "complex" in type_name:
        raise TypeError(f"argument {name} holds {type_name}, which no kernel takes")
    shape = (c_uint64 * len(array.shape))(*array.shape)
    return Argument(
        os.fsencode(name), type_name.encode(), address, shape, len(shape), element_bytes, is_writable
    )


def _from_numpy(name: str, array: Any) -> Argument:
    if not array.flags.c_contiguous:
        raise ValueError(f"argument {name} is not contiguous in row-major order; see numpy.ascontiguousarray")
    dtype = array.dtype
    if dtype.hasobject or dtype.kind in "SUMm" or not dtype.isnative:
        raise TypeError(f"argument {name} holds {dtype}, and not numbers in this machine's byte order")
    if dtype.names:
        return _from_numpy(name, array.reshape(-1).view("uint8"))
    address, is_read_only = array.__array_interface__["data"]
    return _array(name, address, array, dtype.name, dtype.itemsize, not is_read_only)


def _from_torch(name: str, tensor: Any) -> Argument:
    if tensor.device.type != "cpu":
        raise ValueError(f"argument {name} is on {tensor.device}, and not on the CPU")
    if not tensor.is_contiguous():
        raise ValueError(f"argument {name} is not contiguous; see Tensor.contiguous")
    type_name = str(tensor.dtype).removeprefix("torch.")
    return _array(name, tensor.data_ptr(), tensor, type_name, tensor.element_size(), True)


def _number_text(name: str, value: Any) -> str:
    if value is None:
        return "null"
    if isinstance(value, numbers.Integral):
        return str(int(value))
    if isinstance(value, numbers.Real):
        return repr(float(value))
    if getattr(value, "shape", None) == ():
        return _number_text(name, value.item())
    raise TypeError(
        f"argument {name} is a {type(value).__name__}; give a number, None, a NumPy array or a torch tensor"
    )


def is_tensor(value: Any) -> bool:
    return hasattr(value, "data_ptr")


def to_argument(name: str, value: Any) -> Argument:
    if is_tensor(value):
        return _from_torch(name, value)
    # NumPy's scalars look like arrays, but cannot be assigned to.
    if hasattr(value, "__array_interface__") and hasattr(value, "__setitem__") and hasattr(value, "flags"):
        return _from_numpy(name, value)
    return Argument(os.fsencode(name), _number_text(name, value).encode())
