// TGATHER by index (dst, src, indices, tmp) and by mask pattern (dst, src), and TGATHERB (dst, src, offsets).
#include "isa/registry.hpp"
#include "isa/vector/moves.hpp"
#include "isa/vector/patterns.hpp"
#include "isa/vector/routine.hpp"
#include "isa/vector/taint.hpp"

namespace aicsim::isa {
namespace {

constexpr auto kBlock = static_cast<int64_t>(kBlockBytes);

// The vector unit adds offsets in 32 bits.
uint64_t offset_address(const Tile& base, int64_t bytes) {
    return static_cast<uint32_t>(base.address + static_cast<uint64_t>(bytes));
}

bool require_element_size(const Call& call, const Tile& tile) {
    const int64_t size = tile.element_bytes();
    return require(call, call.vector_unit() == VectorUnit::Registers || size == 2 || size == 4,
                   "elements of 2 or 4 bytes");
}

// a2a3 turns each row of indices into byte offsets and gathers after a barrier. The offsets go to dst itself
// where its elements are as wide, else to tmp.
void describe_offsets_first(const Call& call, Instruction& instruction, const Tile& dst,
                            const Tile& indices) {
    ending_early(instruction.reads(indices));
    if (dst.element_bytes() == 4) {
        require_same_or_apart(call, dst, indices);
        instruction.writes(dst);
    } else {
        const Tile offsets =
            view(retyped(call.tile(3), indices.type), dst.valid_rows, dst.valid_cols, dst.cols);
        require_same_or_apart(call, offsets, indices);
        require_apart(call, offsets, valid_view(call.tile(1)), "it is written before the source is read");
        uses_temporary(instruction, offsets);
        starting_late(instruction.writes(dst));
    }
    for (int64_t row = 0; row < std::min(dst.valid_rows, dst.rows); ++row) {
        add_pass(instruction, pass_over_bytes(VectorOp::WithScalar, row_bytes(indices)));
        add_chain(instruction, pass_over_bytes(VectorOp::Gather, row_bytes(dst)), 1);
    }
}

void gather_by_index(const Call& call) {
    const Tile dst = valid_view(call.tile(0));
    const Tile src = call.tile(1);
    const bool in_registers = call.vector_unit() == VectorUnit::Registers;
    Tile indices = view(call.tile(2), dst.valid_rows, dst.valid_cols, call.tile(2).cols);
    require_element_size(call, dst);
    if (!require_same_type(call, dst, src) || !require_row_major(call, call.tile(0)) ||
        !require_type(call, indices, {types::kIntegers32, types::kIntegers16 | types::kIntegers32})) {
        return;
    }
    if (indices.type == Type::I16) indices.type = Type::U16;
    expect_covering_shape(call, call.tile(2), dst);
    require_declared_pitch(call, indices, call.tile(2));
    const bool one_step = dst.valid_rows == 1 && row_bytes(indices) <= static_cast<int64_t>(kRepeatBytes) &&
                          (in_registers || dst.element_bytes() == 2);
    if (!one_step) require_apart(call, dst, src, "it is written while the source is still being read");

    Instruction instruction = vector_instruction(dst.type);
    Access gathered = access_to(src, Access::Kind::Read);
    if (in_registers) {
        require_rows_read_first(call, dst, indices);
        instruction.reads(indices);
        instruction.writes(dst);
        add_pass(instruction, pass_over(VectorUnit::Registers, VectorOp::Gather, indices, false));
    } else {
        describe_offsets_first(call, instruction, dst, indices);
        gathered.starts_after_barrier = true;
    }
    const Plan plan = [=](const Memory& memory) {
        const int64_t size = dst.element_bytes();
        Moves moves;
        const std::vector<int64_t> chosen = integers_in(memory, indices);
        moves.reserve(chosen.size());
        for (int64_t row = 0; row < dst.valid_rows; ++row) {
            const uint64_t to = dst.address_of(row, 0);
            for (int64_t col = 0; col < dst.valid_cols; ++col) {
                moves.push_back(
                    {to + col * size, offset_address(src, chosen[row * dst.valid_cols + col] * size), size});
            }
        }
        return moves;
    };
    declare_indexed(instruction, plan, gathered);
    set_moves(instruction, dst.type, plan);
    also_propagate(instruction, [=](const Memory&, Definedness& definedness) {
        propagate_elementwise(definedness, dst, {&indices, 1});
    });
    call.emit(std::move(instruction));
}

// The library takes one row for each valid row of the source, though only a part of them lies in it.
void gather_rows(const Call& call, Instruction& instruction, const Tile& dst, const Tile& src) {
    const Pattern pattern = pattern_of(call);
    const Tile rows = view(dst, src.valid_rows, src.valid_cols);
    const Tile taken =
        view(shifted(src, pattern.first, 0), src.valid_rows, src.valid_cols, src.cols * pattern.period);
    instruction.reads(taken);
    instruction.writes(rows);
    set_moves(instruction, dst.type, Moves{move_rows(rows, taken)});
    add_pass(instruction, call.vector_unit() == VectorUnit::Registers
                              ? pass_over(VectorUnit::Registers, VectorOp::Copy, rows, false)
                              : pass_by_row(VectorOp::Copy, rows));
}

// The chosen elements of all rows are packed together, whatever the pitch of dst.
void gather_columns(const Call& call, Instruction& instruction, const Tile& dst, const Tile& src) {
    const Pattern pattern = pattern_of(call);
    const int64_t size = dst.element_bytes();
    const int64_t count = pattern.count_among(src.valid_cols);
    const Tile packed = view(dst, src.valid_rows, count, size == 8 ? dst.cols / pattern.period : count);
    // A destination of any other shape stands for a flat buffer, as a wide one does in the library's tests of
    // 64 bits.
    if (dst.valid_cols == count && dst.valid_rows > 1)
        require_declared_pitch(call, packed, dst, size == 8 ? Severity::Warning : Severity::Error);
    if (packed.address > src.address) {
        require_apart(call, packed, src, "it is written while the source is still being read");
    }
    instruction.has_fixed_pattern = true;
    instruction.reads(src);
    instruction.writes(packed);
    set_moves(instruction, dst.type, [=](const Memory&) {
        Moves moves;
        for (int64_t row = 0; row < packed.valid_rows; ++row) {
            moves.push_back({packed.address_of(row, 0), src.address_of(row, pattern.first), size, count, size,
                             size * pattern.period});
        }
        return moves;
    });
    add_pass(instruction, {VectorOp::Select, pass_by_row(VectorOp::Select, src).repeats});
}

void gather_by_pattern(const Call& call) {
    const Tile dst = call.tile(0);
    const Tile src = call.tile(1);
    require_element_size(call, src);
    if (!require(call, dst.element_bytes() == src.element_bytes(), "elements of one size in $0 and $1") ||
        !require_row_major(call, dst) || !require_row_major(call, src)) {
        return;
    }
    Instruction instruction = vector_instruction(dst.type);
    if (call.option("GatherAxis", pto::GatherAxis::GATHER_ROW) == pto::GatherAxis::GATHER_COL) {
        gather_rows(call, instruction, dst, valid_view(src));
    } else {
        gather_columns(call, instruction, dst, valid_view(src));
    }
    call.emit(std::move(instruction));
}

void lower_gather(Call& call) {
    if (!require_vec_tiles(call)) return;
    if (call.is_tile(4)) {
        call.lower_as("TGATHER.compare", call.operands());
    } else if (call.is_tile(2)) {
        gather_by_index(call);
    } else {
        gather_by_pattern(call);
    }
}

// Some columns of dst, and the offset of each of their blocks.
struct BlockGather {
    Tile dst, offsets;
};

// a2a3 gathers a row's last part as a whole repeat, and takes the offsets for those parts one after another.
std::array<BlockGather, 2> split_block_gather(VectorUnit vector_unit, const Tile& dst, const Tile& offsets) {
    const int64_t rows = dst.valid_rows;
    const int64_t block = elements_per_block(dst);
    const int64_t lanes = elements_per_repeat(dst);
    const int64_t head =
        vector_unit == VectorUnit::Registers ? dst.valid_cols : dst.valid_cols / lanes * lanes;
    const int64_t tail = head < dst.valid_cols ? lanes : 0;
    return {{{view(dst, rows, head), view(offsets, rows, divide_up(head, block))},
             {view(shifted(dst, 0, head), rows, tail),
              view(shifted(offsets, 0, head / block), rows, tail / block, lanes / block)}}};
}

template <class Visit>
void for_each_block(const std::array<BlockGather, 2>& parts, Visit visit) {
    for (const auto& [dst, offsets] : parts) {
        for (int64_t row = 0; row < offsets.valid_rows; ++row) {
            for (int64_t i = 0; i < offsets.valid_cols; ++i) {
                visit(dst.address_of(row, 0) + i * kBlock, std::min(kBlock, row_bytes(dst) - i * kBlock),
                      offsets.address_of(row, i));
            }
        }
    }
}

void lower_block_gather(Call& call) {
    if (!require_vec_tiles(call) || !require_row_major(call, call.tile(0))) return;
    const Tile dst = valid_view(call.tile(0));
    const Tile src = call.tile(1);
    require(call, dst.element_bytes() <= 4, "elements of at most 4 bytes");
    require_apart(call, dst, src, "it is written while the source is still being read");
    require_declared_pitch(call, valid_view(call.tile(2)), call.tile(2));
    const auto parts =
        split_block_gather(call.vector_unit(), dst, valid_view(retyped(call.tile(2), Type::U32)));

    Instruction instruction = vector_instruction(dst.type);
    for (const BlockGather& part : parts) {
        instruction.reads(part.offsets);
        instruction.writes(part.dst);
    }
    add_pass(instruction, pass_over(call.vector_unit(), VectorOp::GatherBlocks, dst, false));
    const Plan plan = [=](const Memory& memory) {
        Moves moves;
        for_each_block(parts, [&](uint64_t to, int64_t bytes, uint64_t offset_at) {
            moves.push_back({to, offset_address(src, memory.load<uint32_t>(Space::Ub, offset_at)), bytes});
        });
        return moves;
    };
    Access blocks = access_to(src, Access::Kind::Read);
    blocks.alignment = kBlockBytes;
    declare_indexed(instruction, plan, blocks);
    set_moves(instruction, dst.type, plan);
    also_propagate(instruction, [=](const Memory&, Definedness& definedness) {
        for_each_block(parts, [&](uint64_t to, int64_t bytes, uint64_t offset_at) {
            const Taint taint = definedness.of(Space::Ub, offset_at, sizeof(uint32_t));
            if (taint != 0) definedness.mark(Space::Ub, to, bytes, taint);
        });
    });
    call.emit(std::move(instruction));
}

const Registration kRegistered{{"TGATHER", lower_gather}, {"TGATHERB", lower_block_gather}};

}  // namespace
}  // namespace aicsim::isa
