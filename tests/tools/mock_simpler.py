"""As much of simpler's Python packages as the plug-in relies on, over NumPy arrays."""

import enum
import sys
from collections import namedtuple
from types import ModuleType, SimpleNamespace

TensorArgType = enum.Enum("TensorArgType", "INPUT INOUT OUTPUT_EXISTING")
ChipDomainContext = namedtuple("ChipDomainContext", "name rank size device_ctx base window_size buffers")


class Buffer:
    def __init__(self, base, nbytes, owner, identity, **settings):
        self.base, self.nbytes, self.identity = base, nbytes, identity

    def tensor(self, shapes, dtype, strides=None):
        return SimpleNamespace(buffer=self, byte_offset=0, shapes=shapes, strides=strides or (), dtype=dtype)


class TaskArgs:
    def __init__(self, tensors, scalars=()):
        self.tensor_count, self.scalar_count = lambda: len(tensors), lambda: len(scalars)
        self.tensor, self.tag, self.scalar = (
            lambda i: tensors[i][0],
            lambda i: tensors[i][1],
            scalars.__getitem__,
        )


def tensor_of(worker, array):
    return worker.make_tensor_arg(SimpleNamespace(data_ptr=lambda: array.ctypes.data), array.shape, 0)


def needs_the_real_one(*args, **kwargs):
    raise AssertionError("the plug-in has not replaced this")


def module(name, **members):
    sys.modules[name] = ModuleType(name)
    vars(sys.modules[name]).update(members, __file__=__file__)


module("simpler")
module("simpler.worker", Worker=lambda: needs_the_real_one())
module(
    "simpler.task_interface",
    TensorArgType=TensorArgType,
    ChipDomainContext=ChipDomainContext,
    CommDomainHandle=SimpleNamespace,
)
module(
    "simpler.buffer",
    Buffer=Buffer,
    wrap_fork_inherited=Buffer,
    wrap_device_malloc=Buffer,
    mint_owner_instance_id=bytes,
    AccessMode=SimpleNamespace(READWRITE=0),
    BackendKind=SimpleNamespace(FORK_SHM=0),
    ImportedBuffer=lambda *fields: fields,
    MappedArg=lambda *fields: fields,
    MappedArgs=lambda *fields: fields,
)
module("simpler_setup")
module("simpler_setup.pto_isa", ensure_pto_isa_root=lambda: needs_the_real_one())
module(
    "simpler_setup.scene_test",
    _compile_chip_callable_from_spec=lambda: needs_the_real_one(),
    _RehostedTaskArgs=SimpleNamespace(_rehost_one=needs_the_real_one),
)
