"""Streams and events, in simulated time."""

import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from ctypes import byref, c_float, c_void_p
from typing import Any, Optional

from ._backend import acl, backend


class Stream:
    def __init__(self, device: Any = None, priority: int = 0, *, npu_stream: Optional[int] = None) -> None:
        self._as_parameter_ = c_void_p(npu_stream)
        if npu_stream is None:
            acl("aclrtCreateStream", byref(self._as_parameter_))
        self.npu_stream = self._as_parameter_.value or 0

    def synchronize(self) -> None:
        acl("aclrtSynchronizeStream", self)

    def query(self) -> bool:
        """Whoever asks until the answer is yes has waited."""
        self.synchronize()
        return True

    def record_event(self, event: Optional["Event"] = None) -> "Event":
        event = event or Event()
        event.record(self)
        return event

    def wait_event(self, event: "Event") -> None:
        acl("aclrtStreamWaitEvent", self, event)

    def wait_stream(self, other: "Stream") -> None:
        self.wait_event(other.record_event())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Stream) and other.npu_stream == self.npu_stream

    def __hash__(self) -> int:
        return self.npu_stream

    def __repr__(self) -> str:
        return "<torch.npu.Stream" + (
            ", the default>" if self == default_stream() else f" {self.npu_stream:#x}>"
        )


class Event:
    def __init__(
        self, enable_timing: bool = False, blocking: bool = False, interprocess: bool = False
    ) -> None:
        self._as_parameter_ = c_void_p()
        acl("aclrtCreateEvent", byref(self._as_parameter_))
        weakref.finalize(self, acl, "aclrtDestroyEvent", self._as_parameter_).atexit = False

    def record(self, stream: Optional[Stream] = None) -> None:
        acl("aclrtRecordEvent", self, stream or current_stream())

    def wait(self, stream: Optional[Stream] = None) -> None:
        (stream or current_stream()).wait_event(self)

    def synchronize(self) -> None:
        acl("aclrtSynchronizeEvent", self)

    def query(self) -> bool:
        self.synchronize()
        return True

    def elapsed_time(self, end_event: "Event") -> float:
        """In milliseconds. Torch's own operations take only what their bytes need at the speed of HBM."""
        milliseconds = c_float()
        acl("aclrtEventElapsedTime", byref(milliseconds), self, end_event)
        return milliseconds.value


def current_stream(device: Any = None) -> Stream:
    return Stream(npu_stream=backend().aicsim_torch_stream())


def default_stream(device: Any = None) -> Stream:
    return Stream(npu_stream=backend().aicsim_default_stream())


def set_stream(chosen: Stream) -> None:
    backend().aicsim_torch_set_stream(chosen)


@contextmanager
def stream(chosen: Optional[Stream]) -> Iterator[None]:
    before = current_stream()
    set_stream(chosen or before)
    try:
        yield
    finally:
        set_stream(before)
