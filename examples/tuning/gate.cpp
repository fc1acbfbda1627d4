// out = max(x + bias, 0) * gate, as a first draft would have it. docs/tuning.md makes it faster.
#include <pto/pto-inst.hpp>

using namespace pto;

constexpr int kTile = 2048;
constexpr int kTiles = 256;
constexpr int kBytes = kTile * sizeof(float);
using Row = Tile<TileType::Vec, float, 1, kTile>;
using Span = GlobalTensor<float, Shape<1, 1, 1, 1, kTile>, pto::Stride<kTile, kTile, kTile, kTile, 1>>;

extern "C" __global__ AICORE void gated(__gm__ float* out, __gm__ float* x, __gm__ float* bias,
                                        __gm__ float* gate) {
    Row a, b, g, sum, result;
    TASSIGN(a, 0);
    TASSIGN(b, kBytes);
    TASSIGN(g, 2 * kBytes);
    TASSIGN(sum, 3 * kBytes);
    TASSIGN(result, 4 * kBytes);

    for (int64_t at = get_block_idx() * kTile; at < kTiles * kTile; at += get_block_num() * kTile) {
        Span from_x(x + at), from_bias(bias + at), from_gate(gate + at), to(out + at);
        TLOAD(a, from_x);
        pipe_barrier(PIPE_ALL);
        TLOAD(b, from_bias);
        pipe_barrier(PIPE_ALL);
        TLOAD(g, from_gate);
        pipe_barrier(PIPE_ALL);
        TADD(sum, a, b);
        pipe_barrier(PIPE_V);
        TRELU(sum, sum);
        pipe_barrier(PIPE_V);
        TMUL(result, sum, g);
        pipe_barrier(PIPE_ALL);
        TSTORE(to, result);
        pipe_barrier(PIPE_ALL);
    }
}
