"""Stands in for simpler's Worker: level 2 is one chip, and level 3 a host with several."""

import contextlib
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, NoReturn, Optional

from aicsim.recording import Call, Json, Tensor
from aicsim.session import Session, leave_to_simpler
from aicsim.simpler_memory import ELEMENT_BYTES, Memory, type_code


@dataclass(frozen=True, eq=False)
class ChipSources:
    """In the place of a compiled ChipCallable."""

    program: Json


@dataclass(eq=False)
class Handle:
    target: Any
    is_registered: bool = True


class FinishedRun:
    """A run has ended by the time that `submit` returns."""

    done = True

    def wait(self, timeout: Optional[float] = None) -> None:
        pass

    result = wait


@dataclass(eq=False)
class HostTask:
    """Calls that start together: of chips, or else of one Python function."""

    calls: list[Call]
    function: Any
    options: list[str]
    after: list["HostTask"] = field(default_factory=list)


def options_for(config: Any) -> list[str]:
    for diagnostic in "enable_pmu", "enable_dump_args", "enable_scope_stats":
        if getattr(config, diagnostic, False):
            leave_to_simpler(diagnostic)
    wants_records = getattr(config, "enable_dep_gen", False) or getattr(config, "enable_chip_swimlane", 0)
    return ["--records", config.output_prefix] if wants_records else []


class Orchestrator:
    """Gathers what a level-3 orchestration function submits. Calls of chips then run as one program."""

    def __init__(self, worker: "Worker") -> None:
        self._worker = worker
        self._pending: list[HostTask] = []
        self._last_writer: dict[int, HostTask] = {}

    def submit_next_level(self, handle: Handle, args: Any, config: Any = None, *, worker: int) -> None:
        self.submit_next_level_group(handle, [args], config, workers=[worker])

    def submit_next_level_group(
        self, handle: Handle, args_list: Sequence[Any], config: Any = None, *, workers: Sequence[int]
    ) -> None:
        sources = self._target_of(handle)
        if not isinstance(sources, ChipSources):
            leave_to_simpler("way to run a chip callable that was compiled outside a scene test")
        if len(set(workers)) != len(args_list) or not set(workers) <= set(range(self._worker.chips)):
            raise ValueError(
                f"{len(args_list)} calls cannot run on workers {workers} of {self._worker.chips}"
            )
        calls = [Call(sources.program, rank, *self._read(args)) for rank, args in zip(workers, args_list)]
        self._add(HostTask(calls, None, options_for(config)))

    def submit_sub(self, handle: Handle, args: Any = None) -> None:
        self.submit_sub_group(handle, [args])

    def submit_sub_group(self, handle: Handle, args_list: Sequence[Any]) -> None:
        calls = [Call({}, 0, *self._read(args)) for args in args_list]
        self._add(HostTask(calls, self._target_of(handle), []))

    def allocate_domain(
        self, *, name: str, workers: Sequence[int], window_size: int, buffers: Sequence[Any] = ()
    ) -> Any:
        return self._worker.memory.create_domain(name, workers, window_size, buffers)

    def release_domain(self, handle: Any) -> None:
        handle.release()

    def alloc_child_tensor(self, worker_id: int, shapes: Sequence[int], dtype: Any) -> Any:
        return self._worker.alloc_child_tensor(worker_id, shapes, dtype)

    def free(self, handle: Any) -> None:
        self._worker.free(handle)

    def copy_to(self, dst: Any, src: Any) -> None:
        self._worker.copy_to(dst, src)

    def copy_from(self, dst: Any, src: Any) -> None:
        self.run_pending()
        self._worker.copy_from(dst, src)

    @contextlib.contextmanager
    def scope(self) -> Iterator["Orchestrator"]:
        # It bounds the life of the runtime's own task slots, of which there is no shortage here.
        yield self

    def run_pending(self) -> None:
        while self._pending:
            together: list[HostTask] = []
            for task in self._pending:
                if not task.function and all(t in together or t not in self._pending for t in task.after):
                    together.append(task)
            if together:
                self._run_on_chips(together)
            else:
                together = self._pending[:1]
                for call in together[0].calls:
                    together[0].function(self._worker.memory.mapped_arguments(call.tensors, call.scalars))
            self._pending = [task for task in self._pending if task not in together]

    def __getattr__(self, name: str) -> NoReturn:
        leave_to_simpler(f"Orchestrator.{name}")

    @staticmethod
    def _target_of(handle: Handle) -> Any:
        if not handle.is_registered:
            raise KeyError("the callable's handle is not live, as it has been unregistered")
        return handle.target

    def _read(self, args: Any) -> tuple[list[Tensor], list[int]]:
        if args is None:
            return [], []
        return self._worker.memory.tensors_of(args), [args.scalar(i) for i in range(args.scalar_count())]

    def _add(self, task: HostTask) -> None:
        tensors = [tensor for call in task.calls for tensor in call.tensors]
        writers = (self._last_writer.get(tensor.address) for tensor in tensors if tensor.is_read)
        task.after = [writer for writer in writers if writer]
        self._last_writer.update({tensor.address: task for tensor in tensors if tensor.is_written})
        self._pending.append(task)

    def _run_on_chips(self, tasks: list[HostTask]) -> None:
        last_on_chip: dict[int, Call] = {}
        for task in tasks:
            before = [call for earlier in task.after if earlier in tasks for call in earlier.calls]
            before += [last_on_chip[call.rank] for call in task.calls if call.rank in last_on_chip]
            for call in task.calls:
                call.after = before
                last_on_chip[call.rank] = call
        calls = [call for task in tasks for call in task.calls]
        Worker.session.run(self._worker.header, calls, self._worker.memory.device, tasks[0].options)


class Worker:
    session: ClassVar[Session]

    def __init__(self, level: int, **config: Any) -> None:
        if level not in (2, 3):
            leave_to_simpler(f"worker of level {level}")
        self.level = level
        self.chips = 1 if level == 2 else len(config.get("device_ids", ()))
        self.header = {
            "arch": config.get("platform", "").removesuffix("sim"),
            "runtime": config.get("runtime"),
        }
        self.memory = Memory(self.session)

    def init(self) -> None:
        """There is no device to open."""

    def close(self) -> None:
        self.memory = Memory(self.session)

    def __enter__(self) -> "Worker":
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def register(self, target: Any) -> Handle:
        return Handle(target)

    def unregister(self, handle: Handle) -> None:
        handle.is_registered = False

    def make_tensor_arg(
        self, tensor: Any, shapes: Sequence[int], dtype: int, *, strides: Optional[Sequence[int]] = None
    ) -> Any:
        elements = 1 + sum((n - 1) * s for n, s in zip(shapes, strides)) if strides else math.prod(shapes)
        handle = self.memory.wrap_host(tensor.data_ptr(), elements * ELEMENT_BYTES[type_code(dtype)])
        return handle.tensor(tuple(shapes), dtype, strides)

    def create_buffer(self, nbytes: int) -> Any:
        return self.memory.create_host(nbytes)

    def malloc(self, size: int) -> Any:
        return self.memory.create_device(size, 0)

    def alloc_child_tensor(self, worker_id: int, shapes: Sequence[int], dtype: Any) -> Any:
        return self.memory.create_device(math.prod(shapes) * ELEMENT_BYTES[type_code(dtype)], worker_id)

    def free(self, handle: Any) -> None:
        self.memory.free(handle)

    def copy_to(self, dst: Any, src: Any) -> None:
        self.memory.copy(dst, src)

    def copy_from(self, dst: Any, src: Any) -> None:
        self.memory.copy(dst, src, self.memory.size_of(dst))

    def run(self, callable: Any, args: Any = None, config: Any = None) -> None:
        orchestrator = Orchestrator(self)
        try:
            if self.level == 2:
                orchestrator.submit_next_level(callable, args, config, worker=0)
            else:
                callable(orchestrator, args, config)
            orchestrator.run_pending()
        finally:
            self.memory.reclaim()

    def submit(self, callable: Any, args: Any = None, config: Any = None) -> FinishedRun:
        self.run(callable, args, config)
        return FinishedRun()

    def __getattr__(self, name: str) -> NoReturn:
        if name.startswith(("__", "_st_")):
            raise AttributeError(name)
        leave_to_simpler(f"Worker.{name}")
