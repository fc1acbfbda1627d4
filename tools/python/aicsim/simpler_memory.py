"""The buffers of a stand-in worker. Those of a device are memory of this process too."""

import ctypes
import dataclasses
import itertools
import mmap
from collections.abc import Sequence
from importlib import import_module
from typing import Any, Optional

from aicsim.recording import Region, Tensor
from aicsim.session import Session

COMM_CONTEXT_BYTES = 1056
ELEMENT_BYTES = (4, 2, 4, 2, 1, 1, 2, 8, 8, 2, 4, 1, 1, 1, 1)
MAP_NORESERVE = 0x4000


def untouched_memory(size: int) -> mmap.mmap:
    return mmap.mmap(-1, max(size, 1), flags=mmap.MAP_PRIVATE | mmap.MAP_ANONYMOUS | MAP_NORESERVE)


def type_code(dtype: Any) -> int:
    return int(getattr(dtype, "value", dtype))


class Memory:
    """Its handles are simpler's own Buffer objects, as tests pass those to simpler's TaskArgs."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._simpler = import_module("simpler.buffer")
        self._owner = self._simpler.mint_owner_instance_id()
        self._ids = itertools.count(1)
        self._regions: dict[Any, Region] = {}
        self._mappings: dict[int, mmap.mmap] = {}
        self._freed: list[int] = []
        self.device: list[Region] = []

    def wrap_host(self, address: int, size: int) -> Any:
        access, backend = self._simpler.AccessMode.READWRITE, self._simpler.BackendKind.FORK_SHM
        handle = self._simpler.wrap_fork_inherited(
            address, size, self._owner, next(self._ids), access=access, backend_kind=backend
        )
        return self._note(handle, self._session.region(address, size))

    def create_host(self, size: int) -> Any:
        handle = self._simpler.create_host_shared_buffer(size, self._owner, next(self._ids))
        return self._note(handle, Region(handle.base, size))

    def create_device(self, size: int, worker: int) -> Any:
        return self._wrap_device(self._allocate(Region(0, size)), 0, size, worker)

    def create_domain(self, name: str, workers: Sequence[int], size: int, parts: Sequence[Any]) -> Any:
        if sum(part.nbytes for part in parts) > size:
            raise ValueError(f"the buffers of domain {name!r} need more than its window_size of {size} bytes")
        interface = import_module("simpler.task_interface")
        windows = tuple(self._allocate(Region(0, size, f"{name} window of rank {w}")) for w in workers)
        addresses = [window.address for window in windows]
        contexts = {}
        for rank, (worker, window) in enumerate(zip(workers, windows)):
            context = self._allocate(Region(0, COMM_CONTEXT_BYTES, "context", None, rank, windows))
            addresses.append(context.address)
            offsets = itertools.accumulate((part.nbytes for part in parts), initial=0)
            buffers = {
                p.name: self._wrap_device(window, at, p.nbytes, worker) for p, at in zip(parts, offsets)
            }
            contexts[worker] = interface.ChipDomainContext(
                name, rank, len(workers), context.address, window.address, size, buffers
            )
        return interface.CommDomainHandle(
            name=name,
            workers=tuple(workers),
            contexts=contexts,
            allocation_id=next(self._ids),
            _release_fn=lambda _: self._freed.extend(addresses),
        )

    def free(self, handle: Any) -> None:
        self._freed.append(handle.base)

    def reclaim(self) -> None:
        """What has been freed stays in place until the calls that were submitted with it have run."""
        self.device = [region for region in self.device if region.address not in self._freed]
        self._regions = {key: r for key, r in self._regions.items() if r.address not in self._freed}
        for address in self._freed:
            self._mappings.pop(address, None)
        self._freed.clear()

    def copy(self, destination: Any, source: Any, size: Optional[int] = None) -> None:
        (to, room), (start, held) = self._span(destination), self._span(source)
        size = held if size is None else size
        if size > min(room, held):
            raise ValueError(f"cannot copy {size} bytes from a buffer of {held} to one of {room}")
        ctypes.memmove(to, start, size)

    def size_of(self, buffer: Any) -> int:
        return self._span(buffer)[1]

    def tensors_of(self, arguments: Any) -> list[Tensor]:
        tags = import_module("simpler.task_interface").TensorArgType
        tensors = []
        for index in range(arguments.tensor_count()):
            tensor, tag = arguments.tensor(index), arguments.tag(index)
            region = self._regions.get(tensor.buffer.identity)
            if region is None:
                raise ValueError(f"tensor {index} lies in a buffer that was freed, or is not this worker's")
            tensors.append(
                Tensor(
                    region,
                    region.address + tensor.byte_offset,
                    type_code(tensor.dtype),
                    tuple(tensor.shapes),
                    tuple(tensor.strides),
                    is_read=tag in (tags.INPUT, tags.INOUT),
                    is_written=tag != tags.INPUT,
                )
            )
        return tensors

    def mapped_arguments(self, tensors: list[Tensor], scalars: list[int]) -> Any:
        """As a sub-worker's Python function takes them."""
        mapped = []
        for tensor in tensors:
            buffer = self._simpler.ImportedBuffer(None, tensor.region.address, tensor.region.size)
            offset = tensor.address - tensor.region.address
            mapped.append(self._simpler.MappedArg(buffer, offset, tensor.shape, tensor.strides, tensor.type))
        return self._simpler.MappedArgs(mapped, tuple(scalars))

    def _allocate(self, region: Region) -> Region:
        mapping = untouched_memory(region.size)
        placed = dataclasses.replace(region, address=ctypes.addressof(ctypes.c_char.from_buffer(mapping)))
        self._mappings[placed.address] = mapping
        self.device.append(placed)
        return placed

    def _wrap_device(self, region: Region, offset: int, size: int, worker: int) -> Any:
        address = region.address + offset
        handle = self._simpler.wrap_device_malloc(
            address, size, self._owner, next(self._ids), owner_worker_id=worker
        )
        return self._note(handle, Region(address, size, region.name))

    def _note(self, handle: Any, region: Region) -> Any:
        self._regions[handle.identity] = region
        return handle

    def _span(self, buffer: Any) -> tuple[int, int]:
        if isinstance(buffer, self._simpler.Buffer):
            return buffer.base, buffer.nbytes
        address, size = self._simpler.host_ptr_nbytes(buffer)
        return address, size
