"""States the layer's parameters, as PyPTO's file of this name does. aicsim reads it and does not run it."""

import torch  # type: ignore[import]


def _inline_inputs() -> list[object]:
    x = torch.randn((16, 128), dtype=torch.float32)
    keys = torch.randn((128, 64), dtype=torch.float32)
    values = torch.randn((64, 128), dtype=torch.float32)
    weights = torch.randn((640, 128), dtype=torch.float32)
    out = torch.zeros((16, 128), dtype=torch.float32)
    return [x, keys, values, weights, out]
