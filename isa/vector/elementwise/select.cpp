// TSEL and TSELS. What is not chosen may be undefined without harm.
#include "isa/numbers/values.hpp"
#include "isa/registry.hpp"
#include "isa/vector/checks.hpp"
#include "isa/vector/elementwise/mask.hpp"
#include "isa/vector/passes.hpp"

namespace aicsim::isa {
namespace {

using namespace types;

constexpr TypeSet kSelectableOnA2A3 = kFloats | kIntegers16 | kIntegers32;

bool is_set(const std::byte* mask, int64_t col) {
    return (std::to_integer<int>(mask[col / 8]) >> col % 8 & 1) != 0;
}

struct Selection {
    Tile dst, mask, if_set;
    std::optional<Tile> if_clear;
    uint64_t scalar = 0;

    template <size_t Size>
    void select_rows(const Memory& memory) const {
        for (int64_t row = 0; row < dst.valid_rows; ++row) {
            const std::byte* bits = memory.at(mask, row, 0);
            const std::byte* yes = memory.at(if_set, row, 0);
            const std::byte* no =
                if_clear ? memory.at(*if_clear, row, 0) : reinterpret_cast<const std::byte*>(&scalar);
            std::byte* out = memory.at(dst, row, 0);
            for (int64_t col = 0; col < dst.valid_cols; ++col, out += Size, yes += Size) {
                std::memmove(out, is_set(bits, col) ? yes : no, Size);
                no += if_clear ? Size : 0;
            }
        }
    }

    void execute(const Memory& memory) const {
        switch (dst.element_bytes()) {
            case 1:
                return select_rows<1>(memory);
            case 2:
                return select_rows<2>(memory);
            case 4:
                return select_rows<4>(memory);
            default:
                return select_rows<8>(memory);
        }
    }

    void propagate(const Memory& memory, Definedness& definedness) const {
        for (int64_t row = 0; row < dst.valid_rows; ++row) {
            for (int64_t col = 0; col < dst.valid_cols; ++col) {
                const bool set = is_set(memory.at(mask, row, 0), col);
                const Taint chosen = set        ? definedness.of(if_set, row, col)
                                     : if_clear ? definedness.of(*if_clear, row, col)
                                                : 0;
                definedness.mark(dst, row, col, either(definedness.of(mask, row, col / 8), chosen));
            }
        }
    }
};

struct HandedScalar {
    std::optional<std::pair<uint64_t, uint64_t>> address_and_bits;
};

// The scalar unit does not wait for V before this store. Storing what the last call stored changes nothing.
void store_scalar(const Call& call, const Tile& tmp, uint64_t bits) {
    auto& last = call.core().state<HandedScalar>().address_and_bits;
    if (last != std::pair(tmp.address, bits)) {
        last.emplace(tmp.address, bits);
        Instruction store{.pipe = Pipe::S, .hidden = true};
        store.writes(tmp, tmp.valid_block(), Access::Role::Temporary)[0].alignment = 1;
        call.emit(std::move(store));
    }
    call.emit_hidden_flag_pair(Pipe::S, Pipe::V);
}

// a2a3 passes the scalar, or each row's mask address, through the start of tmp.
void add_handover(const Call& call, Instruction& instruction, const Selection& selection) {
    const Tile& dst = selection.dst;
    const bool with_scalar = !selection.if_clear;
    const int64_t bytes = with_scalar ? dst.element_bytes() : 32 / dst.element_bytes();
    const Tile tmp = mask_bytes(call.tile(with_scalar ? 3 : 4), 1, bytes);
    for (const Tile& other : {dst, selection.mask, selection.if_set, selection.if_clear.value_or(dst)}) {
        if (!require_apart(call, tmp, other, "it is overwritten as scratch")) break;
    }
    if (with_scalar) store_scalar(call, tmp, selection.scalar);
    for (Access& access : instruction.accesses) access.starts_after_barrier = true;
    const std::span<Access> handed =
        with_scalar ? instruction.reads(tmp, tmp.valid_block(), Access::Role::Temporary)
                    : instruction.writes(tmp, tmp.valid_block(), Access::Role::Temporary);
    handed[0].ends_before_barrier = true;
    if (!with_scalar) add_pass(instruction, pass_by_row(VectorOp::Fill, dst.valid_rows, bytes));
    add_pass(instruction, after_barrier(pass_by_row(VectorOp::Select, dst.valid_rows,
                                                    dst.valid_cols * dst.element_bytes())));
}

Tile source_of(const Call& call, size_t operand, const Tile& dst) {
    Tile src = call.tile(operand);
    require_row_major(call, src);
    src.order = abi::Order::RowMajor;
    src.fractal_order = abi::Order::None;
    if (src.element_bytes() != dst.element_bytes() && !require_same_type(call, src, dst)) src.type = dst.type;
    src = with_valid_shape(src, dst.valid_rows, dst.valid_cols);
    require_same_or_apart(call, dst, src);
    return src;
}

void select(Call& call, bool with_scalar) {
    const Tile dst = call.tile(0);
    if (!require_vec_tiles(call) || !require_row_major(call, dst)) return;
    require_type(call, dst, {kSelectableOnA2A3, kIntegers | (with_scalar ? kFloatHalf : kFloats | kFloats8)});
    Instruction instruction = vector_instruction(dst.type);
    if (dst.is_empty()) return call.emit(std::move(instruction));

    Selection selection{dst, mask_bytes(call.tile(1), dst.valid_rows, divide_up(dst.valid_cols, 8)),
                        source_of(call, 2, dst)};
    require_declared_pitch(call, selection.mask, call.tile(1));
    if (with_scalar) {
        selection.scalar = scalar_as(dst.type, call.scalar(4));
    } else {
        selection.if_clear = source_of(call, 3, dst);
        instruction.reads(*selection.if_clear);
    }
    instruction.reads(selection.mask)[0].alignment = kMaskAlignment;
    instruction.reads(selection.if_set);
    instruction.writes(dst);
    if (call.vector_unit() == VectorUnit::Repeats) {
        add_handover(call, instruction, selection);
    } else {
        add_pass(instruction, pass_over(VectorUnit::Registers, VectorOp::Select, dst, false));
    }
    instruction.execute = [selection](const Memory& memory) { selection.execute(memory); };
    instruction.propagate = [selection](const Memory& memory, Definedness& definedness) {
        selection.propagate(memory, definedness);
    };
    call.emit(std::move(instruction));
}

const Registration kRegistered{
    {"TSEL", [](Call& call) { select(call, false); }},
    {"TSELS", [](Call& call) { select(call, true); }},
};

}  // namespace
}  // namespace aicsim::isa
