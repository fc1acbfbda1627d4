// The loads into L0B whose elements or indices are narrower than a byte.
#include <cstring>

#include "isa/cube/sparse_choices.hpp"
#include "isa/intrinsics/arguments.hpp"
#include "isa/transfer/transfer.hpp"

namespace aicsim::isa {
namespace {

constexpr int64_t kNibblesInARow = 2 * kBlock;
constexpr int64_t kFractalsInASquare = kNibblesInARow / kFractalRows;

struct NibbleSquares {
    Place to, from;
    Loop squares;
    int64_t fractal_step;  // inside a square of the result

    // Each byte of the result takes the same half of two bytes, which lie one row apart.
    template <class Visit>
    void for_each_byte(Visit visit) const {
        for (int64_t square = 0; square < squares.count; ++square) {
            for (int64_t row = 0; row < kNibblesInARow; ++row) {
                const Place target = to.plus(square * squares.to_step + row / kFractalRows * fractal_step +
                                             row % kFractalRows * kBlock);
                const Place source = from.plus(square * squares.from_step + row / 2);
                for (int64_t byte = 0; byte < kBlock; ++byte)
                    visit(target.plus(byte).address, source.plus(2 * byte * kBlock).address, row % 2 * 4);
            }
        }
    }

    void execute(const Memory& memory) const {
        for_each_byte([&](uint64_t target, uint64_t source, int64_t shift) {
            const auto nibble = [&](uint64_t at) {
                return *memory.at(Space::L1, at) >> shift & std::byte{0xf};
            };
            *memory.at(Space::L0B, target) = nibble(source) | nibble(source + kBlock) << 4;
        });
    }

    void propagate(Definedness& state) const {
        for_each_byte([&](uint64_t target, uint64_t source, int64_t /*shift*/) {
            const Taint taint =
                either(state.of(Space::L1, source, 1), state.of(Space::L1, source + kBlock, 1));
            if (taint != 0) state.mark(Space::L0B, target, 1, taint);
        });
    }
};

// (dst, src, first square, repeats, src's stride, dst's gap, direction, the gap inside a square)
void load_nibbles_transposed(Call& call) {
    expect_operands(call, 8);
    if (field(call, 6, 1) != 0) call.unsupported("with falling addresses");
    constexpr int64_t kSquare = kFractalsInASquare * kFractalBytes;
    const Place to = pointee(call, 0, Space::L0B);
    const Place from = pointee(call, 1, Space::L1);
    const int64_t first = field(call, 2, 16) * kSquare;
    const NibbleSquares load{
        to,
        from.plus(first),
        {field(call, 3, 8), (1 + field(call, 5, 16)) * kFractalBytes, field(call, 4, 16) * kSquare},
        (1 + field(call, 7, 16)) * kFractalBytes};
    Transfer footprint(to, from);
    footprint.copy(
        {0, first, kFractalBytes, {{kFractalsInASquare, load.fractal_step, kFractalBytes}, load.squares}});
    Instruction instruction = footprint.instruction(Pipe::Mte1);
    instruction.execute = [load](const Memory& memory) { load.execute(memory); };
    instruction.propagate = [load](const Memory&, Definedness& state) { load.propagate(state); };
    call.emit(std::move(instruction));
}

// (dst, src with the indices' address in its upper half, first fractal, repeats)
void load_sparse_fractals(Call& call) {
    expect_operands(call, 4);
    constexpr int64_t kPerByte = SparseChoices::kPerByte;
    const int64_t first = field(call, 2, 16) * kFractalBytes;
    const int64_t bytes = field(call, 3, 8) * kFractalBytes;
    const Place to = pointee(call, 0, Space::L0B);
    const Place indices =
        place_at(Space::L1, static_cast<uint64_t>(call.integer(1)) >> 32U, Type::U8).plus(first / kPerByte);
    Transfer values(to, pointee(call, 1, Space::L1));
    values.copy({0, first, bytes, {}});
    Instruction instruction = values.instruction(Pipe::Mte1);
    if (bytes == 0) return call.emit(std::move(instruction));
    indices.declare(instruction, indices.run(0, bytes / kPerByte), Access::Kind::Read);
    instruction.execute = [=, copy = instruction.execute,
                           choices = call.core().state<SparseChoices>()](const Memory& memory) {
        copy(memory);
        std::memcpy(&choices.bytes->at(to.address / kPerByte), memory.at(Space::L1, indices.address),
                    static_cast<size_t>(bytes / kPerByte));
    };
    instruction.propagate = [=, copy = instruction.propagate](const Memory& memory, Definedness& state) {
        copy(memory, state);
        for (int64_t byte = 0; byte < bytes; byte += kPerByte) {
            if (const Taint taint = state.of(Space::L1, indices.plus(byte / kPerByte).address, 1))
                state.mark(Space::L0B, to.plus(byte).address, kPerByte, taint);
        }
    };
    call.emit(std::move(instruction));
}

const Registration kRegistered{
    on_a2a3("load_cbuf_to_cb_transpose_s4", load_nibbles_transposed),
    on_a2a3("load_cbuf_to_cb_sp", load_sparse_fractals),
};

}  // namespace
}  // namespace aicsim::isa
