"""torch.npu. There is one device, whatever its number."""

from collections.abc import Iterator
from contextlib import contextmanager
from ctypes import byref, c_int32, c_int64
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any

from ._backend import acl, backend, torch
from ._streams import Event, Stream, current_stream, default_stream, set_stream, stream  # noqa: F401

CUBE_CORES, VECTOR_CORES, GM_BYTES, L2_BYTES = 102, 201, 301, 302  # ACL's attributes

# Settings of the vendor's own operators.
config = SimpleNamespace(allow_internal_format=False)
matmul = SimpleNamespace(allow_hf32=False)
conv = SimpleNamespace(allow_hf32=False)


@dataclass(frozen=True)
class DeviceProperties:
    name: str
    cube_core_num: int
    vector_core_num: int
    multi_processor_count: int
    L2_cache_size: int
    total_memory: int


def _index_of(chosen: Any) -> int:
    index = chosen if isinstance(chosen, int) or chosen is None else torch.device(chosen).index
    return current_device() if index is None else int(index)


def _figure(attribute: int) -> int:
    value = c_int64()
    acl("aclrtGetDeviceInfo", 0, attribute, byref(value))
    return value.value


def is_available() -> bool:
    return True


def is_initialized() -> bool:
    return True


def is_bf16_supported() -> bool:
    return True


def device_count() -> int:
    return 1


def current_device() -> int:
    index = c_int32()
    acl("aclrtGetDevice", byref(index))
    return index.value


def set_device(device: Any) -> None:
    acl("aclrtSetDevice", _index_of(device))


@contextmanager
def device(device: Any) -> Iterator[None]:
    before = current_device()
    set_device(device)
    try:
        yield
    finally:
        set_device(before)


def get_device_name(device: Any = None) -> str:
    return str(backend().aclrtGetSocName().decode())


def get_device_properties(device: Any = None) -> DeviceProperties:
    cubes, vectors = _figure(CUBE_CORES), _figure(VECTOR_CORES)
    return DeviceProperties(get_device_name(), cubes, vectors, vectors, _figure(L2_BYTES), _figure(GM_BYTES))


def synchronize(device: Any = None) -> None:
    acl("aclrtSynchronizeDevice")


def manual_seed(seed: int) -> None:
    """Random tensors come from the CPU's generator."""
    torch.default_generator.manual_seed(seed)


def get_rng_state(device: Any = None) -> Any:
    return torch.get_rng_state()


def set_rng_state(state: Any, device: Any = None) -> None:
    torch.set_rng_state(state)


def get_amp_supported_dtype() -> list[Any]:
    return [torch.float16, torch.bfloat16]


def _is_in_bad_fork() -> bool:
    return False


def _needs_nothing(*arguments: Any, **options: Any) -> None:
    """There is no driver to start, no cache of blocks and no compiler of operators."""


manual_seed_all = manual_seed
init = _lazy_init = empty_cache = set_compile_mode = set_option = _needs_nothing
