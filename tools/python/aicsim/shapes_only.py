"""Lets a test make tensors of tens of GiB under --aicsim-values off: a large one keeps only its shape."""

from importlib import import_module
from typing import Any

from aicsim.simpler_memory import untouched_memory

torch = import_module("torch")
pytree = import_module("torch.utils._pytree")
DispatchMode: Any = import_module("torch.utils._python_dispatch").TorchDispatchMode

# Tables of indices steer a program, so they keep their values for longer.
MOST_ELEMENTS = 1 << 18
MOST_INDICES = 1 << 24


def tensors_in(tree: Any) -> list[Any]:
    return [leaf for leaf in pytree.tree_leaves(tree) if isinstance(leaf, torch.Tensor)]


def is_large(tensor: Any) -> bool:
    is_index = tensor.dtype in (torch.int32, torch.int64)
    return bool(tensor.numel() > (MOST_INDICES if is_index else MOST_ELEMENTS))


def without_values(leaf: Any) -> Any:
    if isinstance(leaf, torch.Tensor):
        return torch.empty_strided(leaf.shape, leaf.stride(), dtype=leaf.dtype, device="meta")
    if isinstance(leaf, torch.device):
        return torch.device("meta")
    return None if isinstance(leaf, torch.Generator) else leaf


class ShapesOnly(DispatchMode):  # type: ignore[misc]
    def __torch_dispatch__(self, operation: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        kwargs = kwargs or {}
        inputs = tensors_in((args, kwargs))
        has_values = not any(tensor.is_meta for tensor in inputs)
        if has_values and inputs and (operation.is_view or operation._schema.is_mutable):
            return operation(*args, **kwargs)
        bare_args, bare_kwargs = pytree.tree_map(without_values, (args, kwargs))
        try:
            shapes = operation(*bare_args, **bare_kwargs)
        except (NotImplementedError, RuntimeError):
            if not has_values:
                raise
            shapes = None  # the result's shape depends on values
        if has_values and not any(map(is_large, tensors_in(shapes))):
            return operation(*args, **kwargs)
        if not operation._schema.is_mutable:
            return shapes
        # Part of a small tensor is set from a large one.
        return args[0] if args[0].is_meta else args[0].zero_()


def with_untouched_memory(tensor: Any) -> Any:
    """A CPU tensor of the same shape, which costs nothing until it is read."""
    memory = untouched_memory(tensor.numel() * tensor.element_size())
    return torch.frombuffer(memory, dtype=tensor.dtype).view(tensor.shape)
