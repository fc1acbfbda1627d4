// Kernels for the tests of host programs, the Python package and the stand-in for torch_npu.
#include <pto/pto-inst.hpp>
using namespace pto;

constexpr int kWidth = 64;
using Row = Tile<TileType::Vec, float, 1, kWidth>;
using GmRow = GlobalTensor<float, Shape<1, 1, 1, 1, kWidth>, Stride<1, 1, 1, kWidth, 1>>;

// Doubles the rows that `order` lists. It races if `rows` is 3.
extern "C" __global__ AICORE void twice(__gm__ float* out, __gm__ float* x, __gm__ int32_t* order, int rows) {
    Row row;
    TASSIGN(row, 0);
    for (int i = get_block_idx(); i < rows; i += get_block_num()) {
        const int at = (order != nullptr ? order[i] : i) * kWidth;
        GmRow from(x + at), to(out + at);
        TLOAD(row, from);
        if (rows != 3) pipe_barrier(PIPE_ALL);
        TMULS(row, row, 2.0f);
        pipe_barrier(PIPE_ALL);
        TSTORE(to, row);
        pipe_barrier(PIPE_ALL);
    }
}

extern "C" __global__ AICORE void accumulate(__gm__ float* out) {
    Row row;
    TASSIGN(row, 0);
    GmRow to(out);
    TEXPANDS(row, 1.0f);
    pipe_barrier(PIPE_ALL);
    TSTORE<Row, GmRow, AtomicType::AtomicAdd>(to, row);
}

// Counts its runs in `own[16]`, raises `own[0]`, and waits for `other[0]`.
extern "C" __global__ AICORE void meet(__gm__ int32_t* own, __gm__ int32_t* other) {
    own[16] += 1;
    dcci(own + 16, cache_line_t::SINGLE_CACHE_LINE);
    own[0] = 1;
    dcci(own, cache_line_t::SINGLE_CACHE_LINE);
    do {
        dcci(other, cache_line_t::SINGLE_CACHE_LINE);
    } while (*static_cast<volatile __gm__ int32_t*>(other) == 0);
}

extern "C" __global__ AICORE void divide(__gm__ int32_t* data, int at) {
    data[at] = 7 / data[0];
    dcci(data + at, cache_line_t::SINGLE_CACHE_LINE);
}

extern "C" __global__ AICORE void misplace(int address, int waits) {
    Row row;
    TASSIGN(row, address);
    TEXPANDS(row, 1.0f);
    if (waits != 0) wait_flag(PIPE_MTE2, PIPE_V, EVENT_ID0);
}

extern "C" void launch_twice(void* stream, float* out, float* x, int32_t* order, int rows) {
    twice<<<1, nullptr, stream>>>(out, x, order, rows);
}
