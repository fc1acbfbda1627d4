"""Calls of orchestrations on this process's memory, written as a program that `aicsim program` runs."""

import bisect
import ctypes
import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Optional

import numpy as np
from numpy.typing import NDArray

Json = dict[str, Any]

# In the order of simpler's DataType.
TYPE_NAMES = (
    "float half int32 int16 int8 uint8 bfloat16 int64 uint64 uint16 uint32 bool "
    "float8_e4m3 float8_e8m0 float4_e2m1x2"
).split()


@dataclass(frozen=True, order=True)
class Region:
    """Memory of this process, which becomes a buffer in GM."""

    address: int
    size: int
    name: str = field(default="", compare=False)
    invented_type: Optional[int] = field(default=None, compare=False)
    # Of a CommContext.
    rank: int = field(default=0, compare=False)
    windows: tuple["Region", ...] = field(default=(), compare=False)

    def __contains__(self, address: int) -> bool:
        return self.address <= address < self.address + self.size

    def array(self) -> NDArray[np.uint8]:
        return np.frombuffer(memoryview((ctypes.c_char * self.size).from_address(self.address)), np.uint8)


@dataclass(frozen=True)
class Tensor:
    region: Region
    address: int
    type: int
    shape: tuple[int, ...]
    strides: tuple[int, ...]
    is_read: bool
    is_written: bool


@dataclass(eq=False)
class Call:
    program: Json
    rank: int
    tensors: list[Tensor]
    scalars: list[int]
    after: list["Call"] = field(default_factory=list)


def merged(regions: list[Region]) -> list[Region]:
    """Regions that overlap become one, so that views of one tensor stay views."""
    whole: list[Region] = []
    for region in sorted(regions, key=lambda one: (one.address, -one.size)):
        if not whole or region.address not in whole[-1] and region != whole[-1]:
            whole.append(region)
        elif region.address + region.size > whole[-1].address + whole[-1].size:
            first = whole.pop()
            whole.append(Region(first.address, region.address + region.size - first.address, first.name))
    return whole


class Recording:
    """`device` is the memory that stays on the devices. A scalar that points into it is an address."""

    def __init__(self, calls: list[Call], device: list[Region], folder: Path) -> None:
        self._calls = calls
        self._device = device
        self._folder = folder
        used = [*device, *(tensor.region for call in calls for tensor in call.tensors)]
        self._by_address = merged(used)
        # The order of use, and not of addresses, so that every run gives the same report.
        self._index = {region: i for i, region in enumerate(dict.fromkeys(self._holder(r) for r in used))}
        written = (tensor.region for call in calls for tensor in call.tensors if tensor.is_written)
        self._results = {self._holder(region) for region in (*device, *written) if not region.windows}

    def write(self, header: Json) -> Path:
        programs = list({id(call.program): call.program for call in self._calls}.values())
        buffers = [self._write_buffer(region, index) for region, index in self._index.items()]
        calls = [self._describe(call, programs) for call in self._calls]
        path = self._folder / "program.json"
        path.write_text(
            json.dumps({"version": 1, **header, "programs": programs, "buffers": buffers, "calls": calls})
        )
        return path

    def read_results(self) -> None:
        for region in self._results:
            if region.invented_type is None:
                result = self._folder / f"{self._index[region]}.out.npy"
                region.array()[:] = np.load(result, mmap_mode="r").view(np.uint8)

    def _holder(self, region: Region) -> Region:
        after = bisect.bisect_right(self._by_address, region.address, key=lambda one: one.address)
        return self._by_address[after - 1]

    def _place(self, region: Region, address: int) -> Json:
        holder = self._holder(region)
        return {"buffer": self._index[holder], "offset": address - holder.address}

    def _write_buffer(self, region: Region, index: int) -> Json:
        buffer: Json = {"name": region.name or f"buffer{index}", "bytes": region.size}
        if region.windows:
            return {**buffer, "rank": region.rank, "windows": [self._index[one] for one in region.windows]}
        if region.invented_type is not None:
            return {**buffer, "invented": TYPE_NAMES[region.invented_type]}
        if region.array().any():
            buffer["file"] = f"{index}.npy"
            np.save(self._folder / buffer["file"], region.array())
        if region in self._results:
            buffer["save_as"] = f"{index}.out.npy"
        return buffer

    def _scalar(self, value: int) -> object:
        return next((self._place(region, value) for region in self._device if value in region), value)

    def _describe(self, call: Call, programs: list[Json]) -> Json:
        return {
            "program": programs.index(call.program),
            "rank": call.rank,
            "after": sorted({self._calls.index(earlier) for earlier in call.after}),
            "tensors": [
                {
                    **self._place(tensor.region, tensor.address),
                    "type": TYPE_NAMES[tensor.type],
                    "shape": tensor.shape,
                    "strides": tensor.strides,
                }
                for tensor in call.tensors
            ],
            "scalars": [self._scalar(value) for value in call.scalars],
        }
