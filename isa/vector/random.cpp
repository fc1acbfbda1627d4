// TRANDOM (dst, key, counter) fills a tile from the Philox 4x32 generator of Salmon et al. (2011).
#include "isa/registry.hpp"
#include "isa/vector/routine.hpp"

namespace aicsim::isa {
namespace {

using Key = std::array<uint32_t, 2>;
using Words = std::array<uint32_t, 4>;

Words philox(Words x, Key key, int64_t rounds) {
    for (int64_t round = 0; round < rounds; ++round) {
        const uint64_t first = uint64_t{0xD2511F53} * x[0];
        const uint64_t second = uint64_t{0xCD9E8D57} * x[2];
        x = {static_cast<uint32_t>(second >> 32) ^ x[1] ^ key[0], static_cast<uint32_t>(second),
             static_cast<uint32_t>(first >> 32) ^ x[3] ^ key[1], static_cast<uint32_t>(first)};
        key = {key[0] + 0x9E3779B9, key[1] + 0xBB67AE85};
    }
    return x;
}

Words advanced(Words counter, uint64_t steps) {
    for (uint32_t& word : counter) {
        steps += word;
        word = static_cast<uint32_t>(steps);
        steps >>= 32;
    }
    return counter;
}

// Each counter gives four adjacent elements.
void fill_randomly(const Memory& memory, const Tile& dst, Key key, Words counter, int64_t rounds) {
    constexpr int64_t kLanes = 64;
    // A row takes 64 counters for each full step of 256 elements, and for the last as many as its last repeat
    // has elements.
    const int64_t last = dst.valid_cols - 1;
    const int64_t per_row = last / (4 * kLanes) * kLanes + last % kLanes + 1;
    for (int64_t row = 0; row < dst.valid_rows; ++row) {
        for (int64_t col = 0; col < dst.valid_cols; col += 4) {
            const Words words = philox(advanced(counter, row * per_row + col / 4), key, rounds);
            std::memcpy(memory.at(dst, row, col), words.data(),
                        4 * std::min<int64_t>(4, dst.valid_cols - col));
        }
    }
}

void lower_random(Call& call) {
    const Tile dst = valid_view(call.tile(0));
    const auto rounds = call.option<int64_t>("Rounds", 10);
    if (!require_vec_tiles(call) || !require_type(call, dst, {types::kIntegers32, types::kIntegers32}) ||
        !require_row_major(call, call.tile(0)) ||
        !require(call, rounds == 7 || rounds == 10, "7 or 10 rounds")) {
        return;
    }
    Instruction instruction = vector_instruction(dst.type);
    instruction.writes(dst);
    const uint32_t repeats = pass_by_row(VectorOp::Multiply, dst).repeats * static_cast<uint32_t>(rounds);
    add_pass(instruction, {VectorOp::Multiply, divide_up(repeats, 2U)});
    add_pass(instruction, {VectorOp::Add, divide_up(3 * repeats, 2U)});
    instruction.execute = [dst, rounds, key = call.object<Key>(1), counter = call.object<Words>(2)](
                              const Memory& memory) { fill_randomly(memory, dst, key, counter, rounds); };
    call.emit(std::move(instruction));
}

const Registration kRegistered{{"TRANDOM", lower_random, Lowering::Kind::Instruction, Lowering::Targets::A5}};

}  // namespace
}  // namespace aicsim::isa
