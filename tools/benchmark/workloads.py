"""What the benchmark runs. A launch is the arguments of `time_launch`."""

from collections.abc import Callable
from pathlib import Path

HERE = Path(__file__).resolve().parent
KERNELS = HERE / "kernels"
TILE = 4096  # elements of stream.cpp's

Launch = list[str]


def launch(kernel: Path, values: str, blocks: int, *arguments: str | int) -> Launch:
    return [str(kernel), values, str(blocks), *map(str, arguments)]


def data_mebibytes(words: Launch) -> float:
    """Of the buffers that `time_launch` fills."""
    buffers = [word.split(":") for word in words[3:] if ":" in word and words[1] == "on"]
    return sum(int(kind[1:]) // 8 * int(count) for kind, count in buffers) / (1 << 20)


def stream(tiles: int, values: str) -> Launch:
    buffer = f"f32:{tiles * TILE}"
    return launch(KERNELS / "stream.cpp", values, 1, buffer, buffer, buffer, tiles * TILE)


def matmul(n: int) -> Launch:
    return launch(KERNELS / "matmul.cpp", "on", 1, f"f32:{n * n}", f"f16:{n * n}", f"f16:{n * n}", n)


def gemm(n: int) -> Launch:
    kernel = HERE.parent.parent / "examples/gemm/gemm.cpp"
    return launch(kernel, "off", 24, f"f32:{n * n}", f"f16:{n * n}", f"f16:{n * n}", n, n, n)


def columns(width: int) -> Launch:
    return launch(KERNELS / "columns.cpp", "on", 1, f"f32:{256 * width}", f"f32:{256 * width}", width)


def scalars(accesses: int, blocks: int, kernel: str = "scalars.cpp") -> Launch:
    buffer = f"i32:{accesses // 2}"
    return launch(KERNELS / kernel, "on", blocks, buffer, buffer, accesses // 2 // blocks)


def clusters(rounds: int) -> Launch:
    return launch(KERNELS / "clusters.cpp", "on", 24, f"f32:{24 * 1024}", "f16:1024", rounds)


def nested(groups: int) -> Launch:
    return launch(KERNELS / "nested.cpp", "on", 8, f"f32:{64 * groups}", f"f32:{8 * 64 * groups}", groups)


def blocks(count: int, pitch: int = 64) -> Launch:
    return launch(KERNELS / "blocks.cpp", "on", count, f"f32:{64 * count}", "f32:64", pitch)


def strided(rows: int) -> Launch:
    return launch(KERNELS / "strided.cpp", "on", 1, f"f32:{64 * rows}", rows)


def meetings(rounds: int) -> Launch:
    return launch(KERNELS / "meetings.cpp", "on", 16, f"f32:{16 * 64}", rounds)


def findings(count: int, folder: Path, are_apart: bool = True) -> Launch:
    """A kernel with so many races between lines of their own, or else with so many pairs that all race."""
    race = "TLOAD(x, from);\nTABS(x, x);\n" + "pipe_barrier(PIPE_ALL);\n" * are_apart
    kernel = folder / f"findings_{count}_{are_apart}.cpp"
    kernel.write_text(
        "#include <pto/pto-inst.hpp>\nusing namespace pto;\n"
        'extern "C" __global__ AICORE void findings(__gm__ float* in) {\n'
        "Tile<TileType::Vec, float, 1, 64> x;\nTASSIGN(x, 0);\n"
        "GlobalTensor<float, Shape<1, 1, 1, 1, 64>, Stride<1, 1, 1, 64, 1>> from(in);\n"
        + race * count
        + "}\n"
    )
    return launch(kernel, "on", 1, "f32:64")


def all_racing(pairs: int, folder: Path) -> Launch:
    return findings(round((pairs / 1.5) ** 0.5), folder, False)


# By the name under which a peer may be given.
LAUNCHES: dict[str, tuple[str, Launch]] = {
    "matmul": ("`matmul.cpp`, n = 1024", matmul(1024)),
    "stream": ("`stream.cpp`, 100,000 tile instructions", stream(20_000, "on")),
    "stream-off": ("The same, `--values off`", stream(20_000, "off")),
    "gemm-off": ("GEMM 7680³ on 24 blocks, `--values off`", gemm(7680)),
}


def growing(folder: Path) -> list[tuple[str, int, Callable[[int], Launch]]]:
    """What grows, its smaller size, and the launch of a size."""
    return [
        ("Tiles of `stream.cpp`, `--values off`", 20_000, lambda size: stream(size, "off")),
        ("The same with values, so GM touched", 2_000, lambda size: stream(size, "on")),
        ("Trips of nested loops on eight cores", 4_000, nested),
        ("Blocks", 2_000, blocks),
        ("The same, all racing", 2_000, lambda size: blocks(size, 0)),
        ("Findings", 500, lambda size: findings(size, folder)),
        ("Columns, loaded eight at a time", 20_000, columns),
        ("Scalar accesses to GM, one core", 102_400, lambda size: scalars(size, 1)),
        ("The same on eight cores", 102_400, lambda size: scalars(size, 8)),
        ("The same at random places", 102_400, lambda size: scalars(size, 8, "scattered.cpp")),
        ("Rounds of 72 busy cores", 100, clusters),
        ("Stores in strides that wrap round", 20_000, strided),
        ("`SYNCALL`s of 16 blocks", 300, meetings),
        ("Pairs of lines that race, of 100 and 316 lines", 3_750, lambda size: all_racing(size, folder)),
    ]
