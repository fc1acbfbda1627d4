// a2a3's intrinsics that transpose sixteen blocks.
#include "isa/intrinsics/lanes.hpp"
#include "isa/vector/moves.hpp"

namespace aicsim::isa {
namespace {

constexpr int64_t kRows = 16;
constexpr size_t kPerRegister = 8;

// VA0 to VA7. An instruction takes its sixteen addresses from two adjacent ones.
struct AddressRegisters {
    std::array<uint64_t, 9 * kPerRegister> addresses{};
};

void set_addresses(Call& call) {
    expect_operands(call, 2);
    const auto* given = reinterpret_cast<const uint64_t*>(call.integer(1));
    std::copy_n(given, kPerRegister,
                &call.core().state<AddressRegisters>().addresses.at(field(call, 0, 3) * kPerRegister));
}

void emit_moves(const Call& call, Type type, int64_t repeats, Moves moves) {
    Instruction instruction = vector_intrinsic(VectorOp::Transpose, type, repeats);
    for (const auto kind : {Access::Kind::Read, Access::Kind::Write}) {
        declare_moves(instruction, moves, {.region = Region(Space::Ub, 0, 0), .kind = kind, .type = type});
    }
    set_moves(instruction, type, std::move(moves));
    call.emit(std::move(instruction));
}

// (dst's register, src's register, repeats, dst's stride, src's stride), and for bytes which half of the
// blocks each side uses. The last sources, if their addresses were left at zero, stand for rows that nobody
// needs.
template <Type kType>
void scatter_transposed(Call& call) {
    const auto size = static_cast<int64_t>(size_of(kType));
    expect_operands(call, size == 1 ? 7 : 5);
    const auto& addresses = call.core().state<AddressRegisters>().addresses;
    const auto address = [&](size_t side, int64_t block) {
        return addresses.at(field(call, side, 3) * kPerRegister + block);
    };
    const int64_t repeats = field(call, 2, 8);
    // With one repeat the hardware steps before it starts.
    const auto start = [&](size_t side, int64_t block) {
        const int64_t half = size == 1 ? field(call, 5 + side, 1) * kRows : 0;
        return static_cast<uint32_t>(address(side, block) + half +
                                     (repeats == 1 ? field(call, 3 + side, 16) * kBlock : 0));
    };
    const int64_t per_block = std::min(kRows, kBlock / size);
    int64_t needed = kRows;
    while (needed > 1 && address(1, needed - 1) == 0) --needed;
    Moves moves;
    for (int64_t row = 0; row < kRows; ++row) {
        for (int64_t col = 0; col < per_block; ++col) {
            const int64_t place = col * kRows + row;
            moves.push_back({start(0, place / per_block) + static_cast<uint64_t>(place % per_block * size),
                             row >= needed ? Move::kZeros : start(1, row) + col * size, size, repeats,
                             field(call, 3, 16) * kBlock, field(call, 4, 16) * kBlock});
        }
    }
    emit_moves(call, kType, repeats, std::move(moves));
}

void transpose_square(Call& call) {
    expect_operands(call, 2);
    const Place dst = pointee(call, 0, Space::Ub);
    const Place src = pointee(call, 1, Space::Ub);
    Moves moves;
    for (int64_t row = 0; row < kRows; ++row) {
        moves.push_back({dst.plus(row * 2).address, src.plus(row * kBlock).address, 2, kRows, kBlock, 2});
    }
    emit_moves(call, Type::U16, 1, std::move(moves));
}

const Registration kRegistered{
    on_a2a3("set_va_reg_sb", set_addresses, Lowering::Kind::Query),
    on_a2a3("scatter_vnchwconv_b8", scatter_transposed<Type::U8>),
    on_a2a3("scatter_vnchwconv_b16", scatter_transposed<Type::U16>),
    on_a2a3("scatter_vnchwconv_b32", scatter_transposed<Type::U32>),
    on_a2a3("vtranspose", transpose_square),
};

}  // namespace
}  // namespace aicsim::isa
