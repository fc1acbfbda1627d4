// gate.cpp at the end of docs/tuning.md: flags instead of PIPE_ALL, and two sets of tiles that take turns.
#include <pto/pto-inst.hpp>

using namespace pto;

constexpr int kTile = 2048;
constexpr int kTiles = 256;
constexpr int kBytes = kTile * sizeof(float);
constexpr int kSlots = 2;
using Row = Tile<TileType::Vec, float, 1, kTile>;
using Span = GlobalTensor<float, Shape<1, 1, 1, 1, kTile>, pto::Stride<kTile, kTile, kTile, kTile, 1>>;

AICORE void gate_tile(__gm__ float* out, __gm__ float* x, __gm__ float* bias, __gm__ float* gate, int slot) {
    const auto id = static_cast<event_t>(slot);
    Row a, b, g, sum, result;
    TASSIGN(a, (5 * slot + 0) * kBytes);
    TASSIGN(b, (5 * slot + 1) * kBytes);
    TASSIGN(g, (5 * slot + 2) * kBytes);
    TASSIGN(sum, (5 * slot + 3) * kBytes);
    TASSIGN(result, (5 * slot + 4) * kBytes);
    Span from_x(x), from_bias(bias), from_gate(gate), to(out);

    wait_flag(PIPE_V, PIPE_MTE2, id);
    TLOAD(a, from_x);
    TLOAD(b, from_bias);
    TLOAD(g, from_gate);
    set_flag(PIPE_MTE2, PIPE_V, id);

    wait_flag(PIPE_MTE2, PIPE_V, id);
    wait_flag(PIPE_MTE3, PIPE_V, id);
    TADD(sum, a, b);
    pipe_barrier(PIPE_V);
    TRELU(sum, sum);
    pipe_barrier(PIPE_V);
    TMUL(result, sum, g);
    set_flag(PIPE_V, PIPE_MTE2, id);
    set_flag(PIPE_V, PIPE_MTE3, id);

    wait_flag(PIPE_V, PIPE_MTE3, id);
    TSTORE(to, result);
    set_flag(PIPE_MTE3, PIPE_V, id);
}

extern "C" __global__ AICORE void gated(__gm__ float* out, __gm__ float* x, __gm__ float* bias,
                                        __gm__ float* gate) {
    for (int slot = 0; slot < kSlots; ++slot) {
        set_flag(PIPE_V, PIPE_MTE2, static_cast<event_t>(slot));
        set_flag(PIPE_MTE3, PIPE_V, static_cast<event_t>(slot));
    }
    int turn = 0;
    for (int64_t at = get_block_idx() * kTile; at < kTiles * kTile; at += get_block_num() * kTile) {
        gate_tile(out + at, x + at, bias + at, gate + at, turn++ % kSlots);
    }
    for (int slot = 0; slot < kSlots; ++slot) {
        wait_flag(PIPE_V, PIPE_MTE2, static_cast<event_t>(slot));
        wait_flag(PIPE_MTE3, PIPE_V, static_cast<event_t>(slot));
    }
}
