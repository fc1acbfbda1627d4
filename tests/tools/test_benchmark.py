"""The benchmark's kernels do the work that they claim to. Nothing here is timed."""

import numpy as np


def run(aicsim, name, args, saved, *options):
    result = aicsim.run(
        aicsim.root / f"tools/benchmark/kernels/{name}.cpp", *options, args=args, save=[saved]
    )
    assert (result.status, result.findings) == (0, []), result.output
    return result.saved[saved]


def integers(shape, dtype):
    return np.random.default_rng(8).integers(-4, 5, shape).astype(dtype)


def test_stream(aicsim):
    a, b = integers((2, 40 * 4096), np.float32)
    out = run(aicsim, "stream", {"out": np.zeros_like(a), "a": a, "b": b, "n": a.size}, "out")
    np.testing.assert_array_equal(out, (a + b) * a)


def test_matmul(aicsim):
    a, b = integers((2, 384, 384), np.float16)
    c = run(aicsim, "matmul", {"c": np.zeros(a.shape, np.float32), "a": a, "b": b, "n": 384}, "c")
    np.testing.assert_array_equal(c, a.astype(np.float32) @ b.astype(np.float32))


def test_columns(aicsim):
    matrix = integers((256, 400), np.float32)
    out = run(aicsim, "columns", {"out": np.zeros_like(matrix), "in": matrix, "width": 400}, "out")
    np.testing.assert_array_equal(out, matrix)


def test_clusters(aicsim):
    matrix = integers((32, 32), np.float16)
    args = {"squares": np.zeros((24, 32, 32), np.float32), "matrix": matrix, "rounds": 20}
    squares = run(aicsim, "clusters", args, "squares", "--blocks", "24")
    np.testing.assert_array_equal(
        squares, np.tile(2 * np.linalg.matrix_power(matrix.astype(np.float32), 2), (24, 1, 1))
    )


def test_nested(aicsim):
    rows = integers((50, 8, 64), np.float32)
    args = {"sums": np.zeros((50, 64), np.float32), "rows": rows, "groups": 50}
    np.testing.assert_array_equal(run(aicsim, "nested", args, "sums", "--blocks", "3"), rows.sum(axis=1))


def test_blocks_race_only_on_one_row(aicsim):
    rows, bias = integers((200, 64), np.float32), np.ones(64, np.float32)
    args = {"rows": rows, "bias": bias, "pitch": 64}
    np.testing.assert_array_equal(run(aicsim, "blocks", args, "rows", "--blocks", "200"), rows + 1)

    kernel = aicsim.root / "tools/benchmark/kernels/blocks.cpp"
    result = aicsim.run(kernel, "--blocks", "200", args={**args, "pitch": 0})
    # Every later block's load meets a store, and its store a load and a store.
    assert sorted((f["rule"], f["count"]) for f in result.findings) == [
        ("cross-core-race", 199),
        ("cross-core-race", 2 * 199),
    ]


def test_strided(aicsim):
    assert run(aicsim, "strided", {"out": np.zeros(64 * 9000, np.float32), "rows": 9000}, "out").all()


def test_meetings(aicsim):
    args = {"rows": np.zeros((4, 64), np.float32), "rounds": 20}
    assert (run(aicsim, "meetings", args, "rows", "--blocks", "4") == 20).all()
