"""The flash attention example, against softmax attention in double precision."""

import numpy as np
import pytest


@pytest.mark.parametrize("arch, blocks, keys", [("a2a3", 2, 4096), ("a2a3", 1, 128), ("a5", 1, 4224)])
def test_it_is_clean_and_right(aicsim, arch, blocks, keys):
    random = np.random.default_rng(keys)
    q, k, v = (random.normal(0, 1.5, (rows, 128)).astype(np.float16) for rows in (64 * blocks, keys, keys))
    args = {"out": np.zeros(q.shape, np.float32), "q": q, "k": k, "v": v, "keys": keys}
    args["workspace"] = np.zeros(blocks * 320 * 1024, np.uint8)
    kernel = aicsim.root / "examples/flash_attention/flash_attention.cpp"
    run = aicsim.run(kernel, "--arch", arch, "--blocks", blocks, "--strict", args=args, save=["out"])
    assert run.status == 0, run.output

    scores = q.astype(float) @ k.astype(float).T / np.sqrt(128)
    weights = np.exp(scores - scores.max(axis=1, keepdims=True))
    expected = weights / weights.sum(axis=1, keepdims=True) @ v.astype(float)
    # The weights pass through half, whose relative error is 2^-11.
    np.testing.assert_allclose(run.saved["out"], expected, atol=2e-3)
