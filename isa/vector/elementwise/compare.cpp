// TCMP and TCMPS.
#include <fmt/format.h>

#include <memory>
#include <vector>

#include "aicsim/options.hpp"
#include "isa/numbers/simd.hpp"
#include "isa/registry.hpp"
#include "isa/vector/checks.hpp"
#include "isa/vector/elementwise/mask.hpp"
#include "isa/vector/routine.hpp"

namespace aicsim::isa {
namespace {

using namespace types;
using pto::CmpMode;

template <class Value>
bool holds(CmpMode mode, Value a, Value b) {
    switch (mode) {
        case CmpMode::NE:
            return a != b;
        case CmpMode::LT:
            return a < b;
        case CmpMode::LE:
            return a <= b;
        case CmpMode::GT:
            return a > b;
        case CmpMode::GE:
            return a >= b;
        default:
            return a == b;
    }
}

template <class Value>
void compare_integers(CmpMode mode, Type type, std::byte* mask, Source a, Source b, size_t count) {
    for_each_chunk<int64_t>(type, a, b, count, [&](size_t first, size_t size, auto& x, auto& y) {
        for (size_t i = 0; i < size; ++i) {
            mask[(first + i) / 8] |= static_cast<std::byte>(holds<Value>(mode, x[i], y[i])) << i % 8;
        }
    });
}

void compare_floats(CmpMode mode, Type type, std::byte* mask, Source a, Source b, size_t count) {
    using enum simd::Relation;
    constexpr uint64_t kEachByte = 0x0101010101010101;
    // It gathers the lowest bits of eight bytes in the highest byte.
    constexpr uint64_t kGatherer = 0x0102040810204080;
    const bool negates = mode == CmpMode::NE;
    const auto if_holds = [&](int left, simd::Relation relation) {
        return holds(mode, left, 0) != negates ? index_of(relation) : 0;
    };
    const uint64_t accepted = (if_holds(-1, Less) | if_holds(0, Equal) | if_holds(1, Greater)) * kEachByte;
    for_each_chunk<float>(type, a, b, count, [&](size_t first, size_t size, auto& x, auto& y) {
        Chunk<simd::Relation> relations{};
        simd::relate_floats(relations.data(), x.data(), y.data(), size);
        for (size_t i = 0; i < size; i += 8) {
            uint64_t eight = 0;
            std::memcpy(&eight, &relations[i], sizeof eight);
            eight &= accepted;
            const uint64_t bits = ((eight | eight >> 1U | eight >> 2U) & kEachByte) * kGatherer >> 56U;
            mask[(first + i) / 8] |= static_cast<std::byte>((negates ? ~bits : bits) &
                                                            0xFFU >> (8 - std::min<size_t>(8, size - i)));
        }
    });
}

struct Comparison {
    CmpMode mode;
    Tile mask;  // all that is written, with zeros after the last result
    Tile left;
    std::optional<Tile> right;
    bool broadcasts = false;  // only the first element of `right` counts
    uint64_t scalar = 0;

    [[nodiscard]] Source right_side(const Memory& memory, int64_t row) const {
        if (!right) return Source::constant(scalar);
        if (broadcasts) return Source::constant(load_element(right->type, memory.at(*right, 0, 0)));
        return memory.at(*right, row, 0);
    }

    [[nodiscard]] Taint taint_of(Definedness& definedness, int64_t row, int64_t col) const {
        const Taint own = definedness.of(left, row, col);
        return right ? either(own, definedness.of(*right, broadcasts ? 0 : row, broadcasts ? 0 : col)) : own;
    }

    void execute(const Memory& memory) const {
        const auto count = static_cast<size_t>(left.valid_cols);
        std::vector<std::byte> bits(static_cast<size_t>(mask.valid_cols));
        for (int64_t row = 0; row < left.valid_rows; ++row) {
            std::fill(bits.begin(), bits.end(), std::byte{0});
            compare_into_mask(mode, left.type, bits.data(), memory.at(left, row, 0), right_side(memory, row),
                              count);
            std::copy(bits.begin(), bits.end(), memory.at(mask, row, 0));
        }
    }

    // Definedness is kept by byte, and a byte with a usable result must not spoil it. So a byte of the
    // mask is undefined only if all its results are.
    void propagate(Definedness& definedness) const {
        for (int64_t row = 0; row < left.valid_rows; ++row) {
            for (int64_t first = 0; first < left.valid_cols; first += 8) {
                Taint taint = 0;
                for (int64_t col = first; col < std::min<int64_t>(first + 8, left.valid_cols); ++col) {
                    taint = taint_of(definedness, row, col);
                    if (taint == 0) break;
                }
                definedness.mark(mask, row, first / 8, taint);
            }
        }
    }
};

// a2a3 only tests int32 for equality, and takes 16-bit integers for halves.
void apply_limits_of_repeats(const Call& call, Comparison& comparison) {
    const bool orders = comparison.mode != CmpMode::EQ && comparison.mode != CmpMode::NE;
    Tile& left = comparison.left;
    if (left.type == Type::I32 && orders) {
        call.object_to(
            rule::kInvalidInstruction,
            fmt::format("on a2a3 `{}` tests int32 for equality, whatever the mode", call.mnemonic()),
            "convert $1 to float first", Severity::Warning);
        comparison.mode = CmpMode::EQ;
    }
    if (kIntegers16.has(left.type)) left.type = Type::F16;
}

// Whole repeats are written; a5 takes 32-bit elements two registers at a time.
int64_t written_bytes(VectorUnit vector_unit, const Tile& src) {
    int64_t lanes = static_cast<int64_t>(kRepeatBytes) / src.element_bytes();
    if (vector_unit == VectorUnit::Registers && src.element_bytes() == 4) lanes *= 2;
    return round_up<int64_t>(src.valid_cols, lanes) / 8;
}

// TCMPS with a tile compares against its first element, which a2a3 fetches on the scalar unit.
uint64_t fetch_first_element(const Call& call, const Tile& tile) {
    call.emit_hidden_flag_pair(Pipe::V, Pipe::S);
    call.emit_hidden_flag_pair(Pipe::Mte2, Pipe::S);
    const auto value = std::make_shared<uint64_t>();
    Instruction fetch{.pipe = Pipe::S, .hidden = true};
    fetch.reads(tile, tile.block(0, 0, 1, 1))[0].alignment = static_cast<uint16_t>(size_of(tile.type));
    fetch.execute = [=](const Memory& memory) { *value = load_element(tile.type, memory.at(tile, 0, 0)); };
    call.emit(std::move(fetch));
    return *value;
}

void declare_mask(const Call& call, Instruction& instruction, const Comparison& comparison) {
    const Tile& mask = comparison.mask;
    const bool in_registers = call.vector_unit() == VectorUnit::Registers;
    const int64_t results = in_registers ? mask.valid_cols : divide_up(comparison.left.valid_cols, 8);
    for (Access& access : instruction.writes(mask, mask.block(0, 0, mask.valid_rows, results))) {
        access.alignment = kMaskAlignment;
    }
    if (in_registers) return;
    // a2a3 also compares what follows the valid elements. For NE it inverts whole rows of the mask.
    const auto pad = [&](int64_t first, int64_t end) {
        return element_aligned(instruction.writes(mask, mask.block(0, first, mask.valid_rows, end - first),
                                                  Access::Role::Padding));
    };
    pad(results, mask.valid_cols);
    if (comparison.mode != CmpMode::NE) return;
    starting_late(pad(mask.valid_cols, mask.cols));
    add_pass(instruction,
             after_barrier(pass_over_bytes(VectorOp::Unary, int64_t{mask.valid_rows} * mask.cols)));
    for (Access& access : instruction.accesses) access.ends_before_barrier = !access.writes();
}

void add_right_side(const Call& call, bool by_element, Instruction& instruction, Comparison& comparison) {
    const Tile& left = comparison.left;
    if (!call.is_tile(2)) {
        comparison.scalar = scalar_as(left.type, call.scalar(2));
    } else if (by_element) {
        comparison.right = with_valid_shape(call.tile(2), left.valid_rows, left.valid_cols);
        instruction.reads(*comparison.right);
    } else if (call.vector_unit() == VectorUnit::Registers) {
        comparison.right = with_valid_shape(call.tile(2), 1, 1);
        comparison.broadcasts = true;
        instruction.reads(*comparison.right)[0].alignment = static_cast<uint16_t>(size_of(left.type));
    } else {
        comparison.scalar = fetch_first_element(call, call.tile(2));
    }
}

void compare(Call& call, bool with_scalar) {
    const TypeSet by_repeats = kFloatHalf | TypeSet{Type::I32} | (with_scalar ? kIntegers16 : TypeSet{});
    const Tile left = call.tile(1);
    if (!require_vec_tiles(call) || !require_row_major(call, left)) return;
    if (call.is_tile(2) && !require_same_type(call, call.tile(2), left)) return;
    const bool by_element = call.is_tile(2) && (!with_scalar || kIntegers64.has(left.type));
    if (by_element && !require_row_major(call, call.tile(2))) return;
    if (!require_type(call, left, {by_repeats, kFloats | kIntegers}) && bits_of(left.type) < 8) return;

    const bool in_registers = call.vector_unit() == VectorUnit::Registers;
    Instruction instruction = vector_instruction(left.type);
    VectorPass pass = pass_by_row(with_scalar ? VectorOp::CompareScalar : VectorOp::Compare, left.valid_rows,
                                  left.valid_cols * left.element_bytes());
    if (in_registers) pass.issues = 1;
    add_pass(instruction, pass);
    if (left.is_empty()) return call.emit(std::move(instruction));

    Comparison comparison{call.option("CmpMode", CmpMode::EQ),
                          mask_bytes(call.tile(0), left.valid_rows, written_bytes(call.vector_unit(), left)),
                          left};
    require_declared_pitch(call, comparison.mask, call.tile(0));
    add_right_side(call, by_element, instruction, comparison);
    if (!in_registers) apply_limits_of_repeats(call, comparison);
    instruction.reads(left);
    declare_mask(call, instruction, comparison);

    instruction.execute = [comparison](const Memory& memory) { comparison.execute(memory); };
    instruction.propagate = [comparison](const Memory&, Definedness& definedness) {
        comparison.propagate(definedness);
    };
    call.emit(std::move(instruction));
}

const Registration kRegistered{
    {"TCMP", [](Call& call) { compare(call, false); }},
    {"TCMPS", [](Call& call) { compare(call, true); }},
};

}  // namespace

void compare_into_mask(CmpMode mode, Type type, std::byte* mask, Source a, Source b, size_t count) {
    const auto run = is_float(type)      ? compare_floats
                     : type == Type::U64 ? compare_integers<uint64_t>
                                         : compare_integers<int64_t>;
    run(mode, type, mask, a, b, count);
}

}  // namespace aicsim::isa
