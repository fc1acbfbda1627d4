"""What models/timing/pricing.cpp charges for a row of instructions.csv, as a function of a chip's figures."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from chips import Values
from rows import CalibrationError, Row

Array = NDArray[np.float64]

# vmrgsort is left out: its rows do not say how many records a repeat merges.
VECTOR_OPS = {
    instruction: op
    for op, instructions in {
        "add": "vadd vsub vmax vmin vand vor vaddrelu vsubrelu vaddreluconv vsubreluconv TADD TSUB",
        "multiply": "vmul vmulconv vaxpy TMUL",
        "multiply_add": "vmla vmadd vmaddrelu",
        "divide": "vdiv TDIVS TRECIP",
        "with_scalar": "vadds vmuls vmaxs vmins vlrelu vshl vshr TADDS TMULS TMINS TNEG",
        "unary": "vabs vnot vrelu vcpadd",
        "exp": "vexp TEXP",
        "log": "vln",
        "sqrt": "vsqrt TSQRT",
        "reciprocal": "vrec vrsqrt TRSQRT",
        "convert": "vconv vconvdeq TCVT",
        "compare": "vcmp vcmpv",
        "compare_scalar": "vcmpvs",
        "select": "vsel vreduce TSEL",
        "fill": "vectordup",
        "copy": "vcopy",
        "broadcast": "vbrcb",
        "reduce_repeat": "vcadd vcmax vcmin TROWMAX TROWSUM",
        "reduce_block": "vcgadd vcgmax vcgmin",
        "gather": "vgather vreducev2",
        "gather_blocks": "vgatherb",
        "transpose": "vtranspose",
        "sort": "vbitsort",
    }.items()
    for instruction in instructions.split()
}
# On a2a3 these are several machine instructions each, which only the simulator knows.
COMPOUND_ON_A2A3 = ("TDIVS", "TRECIP", "TSEL")

BYTES = {
    dtype: size
    for size, dtypes in {
        8: "int64 uint64",
        4: "fp32 float float32 int32 uint32",
        2: "fp16 half float16 bf16 bfloat16 int16 uint16",
        1: "int8 uint8 fp8 float8e4m3 float8e5m2 hfloat8",
        0.5: "int4 fp4 float4e1m2 float4e2m1",
    }.items()
    for dtype in dtypes.split()
}

ROUTES = {
    "mov_gm_to_l0a": "gm_to_l0",
    "mov_gm_to_l0b": "gm_to_l0",
    "mov_l1_to_bt": "l1_to_bias",
    "mov_l1_to_fb": "l1_to_scaling",
    **{
        f"mov_{route}": route
        for route in "gm_to_ub gm_to_l1 ub_to_gm l1_to_gm l0c_to_gm l1_to_l0a l1_to_l0b l0c_to_l1 l0c_to_ub "
        "ub_to_l1 ub_to_ub".split()
    },
}


ACKNOWLEDGED = {
    "transfer.ub_to_gm": "memory.store_latency",
    "transfer.l1_to_gm": "memory.store_latency",
    "transfer.l0c_to_gm": "memory.fixpipe_latency",
}


@dataclass(frozen=True)
class Sample:
    row: Row
    family: str  # vector, mmad or transfer
    group: str  # what the names of its figures begin with
    size: float  # repeats, cycles at the cube's peak, or bytes
    wide: bool = False

    @property
    def isolated(self) -> bool:
        return self.row["mode"] == "isolated" or self.row["instruction"].startswith("T")

    @property
    def pays_setup(self) -> bool:
        """A comparison does only if it writes a block of its mask in part."""
        if "compare" not in self.group:
            return True
        return self.row["instruction"] != "vcmp" and self.size % (4 if self.wide else 2) != 0

    @property
    def through_gm(self) -> bool:
        return "gm" in self.group


def bytes_of(row: Row, column: str = "dtype") -> float:
    dtype = row[column].lower() or "fp16"
    if dtype not in BYTES:
        raise CalibrationError(
            f"{row.place}: {column} must be one of {', '.join(BYTES)}, not '{row[column]}'"
        )
    return BYTES[dtype]


def _vector_sample(row: Row) -> Sample | None:
    if row["set"] == "register" or row["variant"] == "high_precision":
        return None
    if row["arch"] == "a2a3" and row["instruction"] in COMPOUND_ON_A2A3:
        return None
    size = max(bytes_of(row), bytes_of(row, "dst") if row["dst"] and row["instruction"] == "TCVT" else 0)
    if row["repeat"]:
        repeats = row.number("repeat")
    elif row["elements"]:
        repeats = math.ceil(row.number("elements") * size / 256)
    elif row["rows"] and row["tile"] in ("", f"{row['rows']}x{row['cols']}"):
        repeats = math.ceil(row.number("rows") * row.number("cols") * size / 256)
    elif row["rows"]:
        repeats = row.number("rows") * math.ceil(row.number("cols") * size / 256)
    else:
        repeats = 1 if row["instruction"] == "vbitsort" else row.number("repeat")
    return Sample(row, "vector", f"vector.{VECTOR_OPS[row['instruction']]}", repeats, size >= 4)


def sample_of(row: Row, values: Values) -> Sample | None:
    """None for a row that is not one operation of the cost model."""
    name = row["instruction"]
    if row["mode"] not in ("", "stream", "isolated", "latency"):
        raise CalibrationError(f"{row.place}: mode must be stream or isolated, not '{row['mode']}'")
    size = bytes_of(row)
    if name in VECTOR_OPS:
        return _vector_sample(row)
    if name in ROUTES:
        converts = name == "mov_gm_to_l1" and row["convert_layout"] == "1"
        return Sample(
            row, "transfer", f"transfer.{ROUTES[name]}{'_converting' * converts}", row.number("bytes")
        )
    if name == "mmad":
        units = (("rows", 16), ("cols", 16), ("k", 32 / size))
        macs = math.prod(math.ceil(row.number(key) / unit) * unit for key, unit in units)
        return Sample(row, "mmad", "cube", macs / values[f"cube.macs_{min(32, int(8 * size))}bit"])
    return None


def free_figures(samples: list[Sample]) -> list[str]:
    """The figures of one group that its samples can determine."""
    first = samples[0]
    several_sizes = len({sample.size for sample in samples}) > 1
    streams = any(not sample.isolated for sample in samples)
    drains = ["drain"] if several_sizes and any(sample.isolated for sample in samples) else []
    setup = ["setup"] if streams and several_sizes else []
    if first.family == "vector":
        names = (
            sorted({"repeat_32bit" if sample.wide else "repeat_16bit" for sample in samples}) + setup + drains
        )
    elif first.family == "mmad":
        names = setup + drains
    elif first.through_gm:
        names = ["bytes_per_cycle"] + (["drain", "minimum"] if several_sizes else [])
    else:
        names = ["bytes_per_cycle"] + setup + drains
    return [f"{first.group}.{name}" for name in names]


def predictor(samples: list[Sample]) -> Callable[[Values], Array]:
    """For samples of one group. Cycles are not yet rounded."""
    first = samples[0]
    size = np.array([sample.size for sample in samples])
    wide = np.array([sample.wide for sample in samples])
    pays_setup = np.array([sample.pays_setup for sample in samples])
    is_acknowledged = np.array([sample.isolated and sample.group in ACKNOWLEDGED for sample in samples])
    # The published GM transfers last as long as a lone one, whatever their mode.
    alone = np.array([sample.isolated or sample.through_gm for sample in samples])

    def predict(values: Values) -> Array:
        def figure(name: str) -> float:
            return values[f"{first.group}.{name}"]

        if first.family == "vector":
            streaming = size * np.where(wide, figure("repeat_32bit"), figure("repeat_16bit"))
            occupancy = np.maximum(streaming + pays_setup * figure("setup"), values["vector.issue_minimum"])
        elif first.family == "mmad":
            occupancy = size + figure("setup")
        else:
            occupancy = size / figure("bytes_per_cycle") + figure("setup")
        if first.through_gm:
            occupancy = np.maximum(occupancy, values["memory.issue_minimum"])
        least = figure("minimum") if first.family == "transfer" else 0
        drain = figure("drain") + is_acknowledged * values.get(ACKNOWLEDGED.get(first.group, ""), 0)
        cycles: Array = np.where(alone, np.maximum(occupancy + drain, least), occupancy)
        return cycles

    return predict
