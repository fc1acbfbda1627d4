#include "isa/vector/checks.hpp"

#include <fmt/format.h>

#include <vector>

namespace aicsim::isa {
namespace {

bool reject(const Call& call, std::string message, std::string fix) {
    call.object_to(rule::kInvalidInstruction, std::move(message), std::move(fix));
    return false;
}

// A warning, because invented inputs often cause it.
void warn_of_negative_shape(const Call& call, const abi::Tile& tile) {
    if (tile.valid_rows >= 0 && tile.valid_cols >= 0) return;
    call.object_to(rule::kInvalidInstruction,
                   fmt::format("in `{}`, $0 has the valid shape {} x {}, which a device takes for a huge one",
                               call.mnemonic(), tile.valid_rows, tile.valid_cols),
                   "clamp the shape at zero", Severity::Warning);
}

bool same_elements(const Tile& a, const Tile& b) {
    return a.address == b.address && a.element_bytes() == b.element_bytes() &&
           (a.valid_rows == 1 || a.address_of(1, 0) == b.address_of(1, 0));
}

Tile rows_from(Tile tile, int64_t first, int64_t count) {
    tile.address = tile.address_of(first, 0);
    tile.valid_rows = static_cast<int32_t>(count);
    return tile;
}

// The manual's rule holds within a repeat. a2a3 goes down the rows in order only if each fits one.
bool trails_source(VectorUnit vector_unit, const Tile& dst, const Tile& src) {
    const auto row_bytes =
        static_cast<uint64_t>(dst.valid_cols) * std::max(size_of(dst.type), size_of(src.type));
    if ((vector_unit == VectorUnit::Repeats && row_bytes > kRepeatBytes) || overlaps_later_rows(dst, src))
        return false;
    for (int64_t row = 0; row < std::min(dst.valid_rows, dst.rows); ++row) {
        const Tile written = rows_from(dst, row, 1);
        const Tile read = rows_from(src, row, 1);
        if (!same_elements(written, read) && overlap(written, read)) return false;
    }
    return true;
}

}  // namespace

std::string TypeSet::describe() const {
    std::vector<std::string_view> names;
    for (size_t i = 0; i <= index_of(Type::PackedI4); ++i) {
        if (has(static_cast<Type>(i))) names.push_back(name(static_cast<Type>(i)));
    }
    std::string text;
    for (size_t i = 0; i < names.size(); ++i) {
        if (i > 0) text += i + 1 == names.size() ? " or " : ", ";
        text += names[i];
    }
    return text;
}

bool require_vec_tiles(const Call& call) {
    for (size_t i = 0; i < call.operands().size(); ++i) {
        if (!call.is_tile(i)) continue;
        if (i == 0) warn_of_negative_shape(call, *call.operands()[i].tile);
        const Space space = call.operands()[i].tile->space;
        if (space == Space::Ub) continue;
        return reject(
            call, fmt::format("`{}` works on Vec tiles, but ${} is in {}", call.mnemonic(), i, name(space)),
            fmt::format("declare ${} with TileType::Vec", i));
    }
    return true;
}

bool require_type(const Call& call, const Tile& tile, const AcceptedTypes& accepted) {
    const TypeSet here = accepted.on(call.arch());
    return here.has(tile.type) ||
           reject(call,
                  fmt::format("`{}` does not take {} on {}, which is the type of ${}", call.mnemonic(),
                              name(tile.type), name(call.arch()), tile.operand),
                  fmt::format("use {}; TCVT converts a tile", here.describe()));
}

bool require_same_type(const Call& call, const Tile& tile, const Tile& like) {
    return tile.type == like.type ||
           reject(call,
                  fmt::format("`{}` needs ${} and ${} to have one type, but they are {} and {}",
                              call.mnemonic(), like.operand, tile.operand, name(like.type), name(tile.type)),
                  "convert one of them with TCVT");
}

bool require_row_major(const Call& call, const Tile& tile) {
    return (tile.is_row_major() && !tile.is_fractal()) ||
           reject(call, fmt::format("`{}` needs ${} to be row-major", call.mnemonic(), tile.operand),
                  "declare it with BLayout::RowMajor and SLayout::NoneBox; TRESHAPE views a column as a row");
}

bool require_declared_pitch(const Call& call, const Tile& used, const Tile& declared, Severity severity) {
    const auto step = [](const Tile& tile, int64_t row, int64_t col) {
        return static_cast<int64_t>(tile.address_of(row, col) - tile.address);
    };
    const bool rows_agree = used.valid_rows < 2 || step(used, 1, 0) == step(declared, 1, 0);
    const bool cols_agree = used.valid_cols < 2 || declared.cols < 2 || declared.is_row_major();
    if (used.is_empty() || (rows_agree && cols_agree)) return true;
    call.object_to(
        rule::kInvalidInstruction,
        fmt::format(
            "`{}` takes ${} for row-major with a pitch of {} bytes, but it is declared {} with a pitch of {}",
            call.mnemonic(), declared.operand, step(used, 1, 0),
            declared.is_row_major() ? "row-major" : "column-major",
            declared.is_row_major() ? step(declared, 1, 0) : step(declared, 0, 1)),
        fmt::format("declare ${} as the instruction takes it, and rearrange it with TMOV or TTRANS",
                    declared.operand),
        severity);
    return false;
}

void warn_of_static_gaps(const Call& call, const Tile& filled) {
    if (call.vector_unit() != VectorUnit::Repeats || !filled.static_valid_shape || filled.is_fractal() ||
        filled.is_empty() || filled.valid_block()[0].run_count() == 1)
        return;
    call.object_to(
        rule::kInvalidInstruction,
        fmt::format("on {} pto-isa's `{}` may fill ${} as one run from its start, missing valid elements",
                    name(call.arch()), call.mnemonic(), filled.operand),
        fmt::format("give ${} its valid shape at run time (-1, -1), or fill the whole tile", filled.operand),
        Severity::Warning);
}

void expect_covering_shape(const Call& call, const Tile& src, const Tile& dst) {
    if (dst.is_empty() || (src.valid_rows >= dst.valid_rows && src.valid_cols >= dst.valid_cols)) return;
    call.object_to(
        rule::kInvalidInstruction,
        fmt::format("`{}` reads {} x {} elements of ${}, of which only {} x {} are valid", call.mnemonic(),
                    dst.valid_rows, dst.valid_cols, src.operand, src.valid_rows, src.valid_cols),
        fmt::format("give ${} and ${} one valid shape", dst.operand, src.operand), Severity::Warning);
}

bool overlap(const Tile& a, const Tile& b) {
    const auto end = [](const Tile& t) {
        return t.address_of(t.valid_rows - 1, t.valid_cols - 1) + size_of(t.type);
    };
    if (a.is_empty() || b.is_empty() || a.address >= end(b) || b.address >= end(a)) return false;
    const Regions others = b.valid_block();
    for (const Region& region : a.valid_block()) {
        for (const Region& other : others) {
            if (region.overlaps(other)) return true;
        }
    }
    return false;
}

bool overlaps_later_rows(const Tile& dst, const Tile& src) {
    if (!overlap(dst, src)) return false;
    for (int64_t row = 0; row < std::min(dst.valid_rows, dst.rows); ++row) {
        if (overlap(rows_from(dst, row, 1), rows_from(src, row + 1, src.valid_rows - row - 1))) return true;
    }
    return false;
}

bool require_same_or_apart(const Call& call, const Tile& dst, const Tile& src) {
    return same_elements(dst, src) || !overlap(dst, src) || trails_source(call.vector_unit(), dst, src) ||
           require_apart(call, dst, src, "they must be the very same elements or have none in common");
}

bool require_apart(const Call& call, const Tile& written, const Tile& other, std::string_view why) {
    if (!overlap(written, other)) return true;
    call.object_to(rule::kOperandOverlap,
                   fmt::format("in `{}`, ${} at {:#x} overlaps ${} at {:#x}, but {}", call.mnemonic(),
                               written.operand, written.address, other.operand, other.address, why),
                   fmt::format("assign ${} an address of its own", written.operand));
    return false;
}

}  // namespace aicsim::isa
