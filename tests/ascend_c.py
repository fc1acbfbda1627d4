"""Kernels and operators in Ascend C, for the small library in ascend_c_library."""

from conftest import ROOT

LIBRARY = ROOT / "tests/ascend_c_library"

HEAD = """#include "kernel_operator.h"
using namespace AscendC;
extern "C" __global__ __aicore__ void k(__gm__ float* in, __gm__ float* out) {
    TPipe pipe;
    TQue<TPosition::VECIN, 1> queue;
    TQue<TPosition::VECOUT, 1> results;
    TBuf<TPosition::VECCALC> spare;
    pipe.InitBuffer(queue, 1, 256);
    pipe.InitBuffer(results, 1, 256);
    pipe.InitBuffer(spare, 256);
    GlobalTensor<float> x{in}, y{out};
"""

STEPS = {
    "alloc": "LocalTensor<float> a = queue.AllocTensor<float>();",
    "load": "DataCopy(a, x[64 * i], 64);",
    "enqueue": "queue.EnQue(a);",
    "dequeue": "a = queue.DeQue<float>();",
    "alloc_result": "LocalTensor<float> b = results.AllocTensor<float>();",
    "compute": "Adds(b, a, 1.0f, 64);",
    "free": "queue.FreeTensor(a);",
    "enqueue_result": "results.EnQue(b);",
    "dequeue_result": "b = results.DeQue<float>();",
    "store": "DataCopy(y[64 * i], b, 64);",
    "free_result": "results.FreeTensor(b);",
}


def loop(**changed):
    """A sound pipeline, with some of its steps replaced."""
    steps = "".join(f"    {step}\n" for step in (STEPS | changed).values())
    return f"for (int i = 0; i < 2; ++i) {{\n{steps}}}"


def kernel_with(body):
    return f"{HEAD}{body}\n}}\n"


def run_body(aicsim, body, *options, **more):
    return aicsim.run(kernel_with(body), "--ascend-c", LIBRARY, *options, **more)


DEFINITION = """#include "register/op_def_registry.h"
namespace ops {
class Shift : public OpDef {
public:
    explicit Shift(const char* name) : OpDef(name) {
        Input("x").ParamType(REQUIRED).DataType({ge::DT_FLOAT, ge::DT_FLOAT16})
            .Format({ge::FORMAT_ND, ge::FORMAT_ND});
        Output("y").ParamType(REQUIRED).DataType({ge::DT_FLOAT, ge::DT_FLOAT16})
            .Format({ge::FORMAT_ND, ge::FORMAT_ND});
        Attr("mode").AttrType(OPTIONAL).String("plain");
        AICore().AddConfig("ascend910b");
    }
};
OP_ADD(Shift);
}
"""

TILING_HEADER = """#include "register/tilingdata_base.h"
namespace optiling {
BEGIN_TILING_DATA_DEF(ShiftTiling)
TILING_DATA_FIELD_DEF(uint32_t, rows);
TILING_DATA_FIELD_DEF(uint32_t, width);
END_TILING_DATA_DEF;
REGISTER_TILING_DATA_CLASS(Shift, ShiftTiling)
}
"""

TILING = """#include "shift_tiling.h"
#include "log/log.h"
namespace optiling {
static ge::graphStatus tile(gert::TilingContext* context) {
    const gert::Shape& shape = context->GetInputShape(0)->GetStorageShape();
    OP_CHECK_IF(shape.GetDimNum() != 3, OP_LOGE(context, "x needs three axes"), return ge::GRAPH_FAILED);
    const int64_t width = shape.GetDim(2);
    OP_CHECK_IF(width % 16 != 0 || width > 512, OP_LOGE(context, "bad rows"), return ge::GRAPH_FAILED);
    ShiftTiling tiling;
    tiling.set_rows(std::min<int64_t>(shape.GetDim(1), 4));
    tiling.set_width(width);
    tiling.SaveToBuffer(context->GetRawTilingData()->GetData(), context->GetRawTilingData()->GetCapacity());
    context->GetRawTilingData()->SetDataSize(tiling.GetDataSize());
    context->SetBlockDim(shape.GetDim(0));
    context->SetTilingKey(std::string(context->GetAttrs()->GetStr(0)) == "twice" ? 2 : 1);
    return ge::GRAPH_SUCCESS;
}
IMPL_OP_OPTILING(Shift).Tiling(tile);
}
"""

OPERATOR_KERNEL = """#include "kernel_operator.h"
using namespace AscendC;
extern "C" __global__ __aicore__ void shift(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling) {
    GET_TILING_DATA(sizes, tiling);
    TPipe pipe;
    TQue<TPosition::VECIN, 1> queue;
    TQue<TPosition::VECOUT, 1> results;
    pipe.InitBuffer(queue, 1, ROOM);
    pipe.InitBuffer(results, 1, 2048);
    GlobalTensor<DTYPE_X> from{(__gm__ DTYPE_X*)x}, to{(__gm__ DTYPE_X*)y};
    for (uint32_t row = 0; row < sizes.rows; ++row) {
        const uint32_t at = (GetBlockIdx() * sizes.rows + row) * sizes.width;
        auto a = queue.AllocTensor<DTYPE_X>();
        DataCopy(a, from[at], sizes.width);
        queue.EnQue(a);
        a = queue.DeQue<DTYPE_X>();
        auto b = results.AllocTensor<DTYPE_X>();
        Adds(b, a, DTYPE_X(1), sizes.width);
        if (TILING_KEY_IS(2)) Adds(b, b, DTYPE_X(1), sizes.width);
        queue.FreeTensor(a);
        results.EnQue(b);
        b = results.DeQue<DTYPE_X>();
        DataCopy(to[at], b, sizes.width);
        results.FreeTensor(b);
    }
}
"""


def write_operator(aicsim, room=2048, tiling=TILING):
    """Its input queue has `room` bytes. Returns the kernel's file."""
    aicsim.write("shift/op_host/shift_def.cpp", DEFINITION)
    aicsim.write("shift/op_host/shift_tiling.h", TILING_HEADER)
    aicsim.write("shift/op_host/shift_tiling.cpp", tiling)
    return aicsim.write("shift/op_kernel/shift.cpp", OPERATOR_KERNEL.replace("ROOM", str(room)))
