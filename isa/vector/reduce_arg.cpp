// TROWARGMAX, TROWARGMIN, TCOLARGMAX and TCOLARGMIN ([values,] positions, src, tmp). Of equal elements the
// first wins.
#include <cmath>

#include "isa/numbers/runs.hpp"
#include "isa/registry.hpp"
#include "isa/vector/reduce.hpp"

namespace aicsim::isa {
namespace {

// All but tmp are views; `values` is empty when the call has none.
struct Search {
    Tile values, positions, src, tmp;
    bool along_rows, for_largest;

    [[nodiscard]] int64_t lines() const { return along_rows ? src.valid_rows : src.valid_cols; }
    [[nodiscard]] std::byte* at(const Memory& memory, const Tile& tile, int64_t line, int64_t i) const {
        return along_rows ? memory.at(tile, line, i) : memory.at(tile, i, line);
    }
};

// The place of the extreme in each line.
template <class Wide>
std::vector<int64_t> find_places(const Memory& memory, const Search& s, Type compared_as) {
    std::vector<int64_t> places(s.lines());
    std::vector<Wide> extremes(s.lines());
    std::vector<Wide> values(s.src.valid_cols);
    for (int64_t row = 0; row < s.src.valid_rows; ++row) {
        widen(compared_as, memory.at(s.src, row, 0), values.data(), values.size());
        for (int64_t col = 0; col < s.src.valid_cols; ++col) {
            const auto [line, i] = s.along_rows ? std::pair(row, col) : std::pair(col, row);
            Wide& extreme = extremes[line];
            const bool loses = s.for_largest ? values[col] <= extreme : values[col] >= extreme;
            if (i > 0 && (loses || std::isnan(extreme))) continue;
            places[line] = i;
            extreme = values[col];
        }
    }
    return places;
}

void find_extremes(const Memory& memory, const Search& s, Type compared_as) {
    const auto find = is_float(compared_as) ? find_places<float> : find_places<int64_t>;
    std::vector<std::pair<int64_t, uint64_t>> found;
    for (const int64_t place : find(memory, s, compared_as)) {
        const auto line = static_cast<int64_t>(found.size());
        found.emplace_back(place, load_element(s.src.type, s.at(memory, s.src, line, place)));
    }
    for (int64_t line = 0; line < s.lines(); ++line) {
        store_element(s.positions.type, s.at(memory, s.positions, line, 0), 0, found[line].first);
        if (s.values.is_empty()) continue;
        store_element(s.values.type, s.at(memory, s.values, line, 0), 0, found[line].second);
    }
}

// Returns whether the scalar unit finishes the results.
bool describe_rows_by_repeats(const Call& call, Instruction& instruction, const Search& s) {
    const int64_t rows = s.src.valid_rows;
    const int64_t repeats = divide_up<int64_t>(s.src.valid_cols, elements_per_repeat(s.src));
    const int64_t block = elements_per_block(s.src);
    const bool has_values = !s.values.is_empty();
    // Each repeat leaves a value and its position in tmp. The values alone follow in the next block.
    Tile pairs = run_view(s.tmp, has_values ? 2 * rows : 0);
    Tile extremes = run_view(s.tmp, 0);
    if (repeats > 1) {
        pairs = view(s.tmp, rows, 2 * repeats, s.tmp.cols);
        extremes = shifted(view(pairs, rows, repeats), 0, round_up(2 * repeats, block));
        const VectorPass row = pass_over_bytes(VectorOp::ReduceRepeat, row_bytes(s.src));
        add_pass(instruction, row);
        add_chain(instruction, row, rows - 1);
        add_chain(instruction, {VectorOp::Select}, 3 * rows);
    } else {
        add_pass(instruction, {VectorOp::ReduceRepeat, static_cast<uint32_t>(rows)});
        add_chain(instruction, {VectorOp::Select}, has_values ? 2 : 0);
    }
    for (const Tile& part : {pairs, extremes}) {
        if (pairs.address == s.src.address) break;
        if (!require_apart(call, part, s.src, "it is written while the source is still being read")) break;
    }
    uses_temporary(instruction, pairs);
    starting_late(uses_temporary(instruction, extremes));
    for (const Tile& result : {s.values, s.positions}) {
        const std::span<Access> accesses = element_aligned(instruction.writes(result));
        if (!pairs.is_empty()) starting_late(accesses);
    }
    return repeats > 1 || (has_values && (s.values.cols != 1 || s.positions.cols != 1));
}

// tmp holds a repeat each of row numbers and of extremes, and one of positions where those must be widened.
void describe_columns_by_repeats(const Call& call, Instruction& instruction, const Search& s) {
    const int64_t lanes = elements_per_repeat(s.src);
    const int64_t width = std::min<int64_t>(lanes, s.src.valid_cols);
    const bool widens = s.positions.element_bytes() != s.src.element_bytes();
    const Tile state = view(s.tmp, widens ? 3 : 2, width, round_up(width, elements_per_block(s.src)));
    for (const Tile& written : {state, s.positions}) {
        require_apart(call, written, s.src, "it is written before the source is read");
    }
    uses_temporary(instruction, state);
    const std::span<Access> positions = instruction.writes(s.positions);
    if (widens) starting_late(positions);
    starting_late(instruction.writes(s.values));
    const int64_t repeats = divide_up<int64_t>(s.src.valid_cols, lanes);
    add_pass(instruction, {VectorOp::Fill, 3, 3});
    add_chain(instruction, {VectorOp::Select, 2, 2}, 2 * repeats * (s.src.valid_rows - 1));
}

void describe_search_in_registers(const Call& call, Instruction& instruction, const Search& s) {
    for (const Tile& result : {s.values, s.positions}) {
        const std::span<Access> accesses = instruction.writes(result);
        if (!s.along_rows) continue;
        element_aligned(accesses);
        require_rows_read_first(call, result, s.src);
    }
    const VectorOp compare = s.along_rows ? VectorOp::ReduceRepeat : VectorOp::Compare;
    add_pass(instruction, pass_over(VectorUnit::Registers, compare, s.src, false));
    add_pass(instruction, pass_over(VectorUnit::Registers, VectorOp::Select, s.src, false));
}

AcceptedTypes searched_types(bool along_rows) {
    if (along_rows)
        return {types::kFloatHalf | types::kSigned16And32, types::kFloatHalf | types::kIntegersTo32};
    return {types::kFloatHalf | TypeSet{Type::U16, Type::U32}, types::kFloats | types::kIntegersTo32};
}

void search(const Call& call, bool along_rows, bool for_largest) {
    const bool has_values = call.is_tile(3);
    const Tile values = call.tile(0);
    const Tile positions = call.tile(has_values ? 1 : 0);
    const Tile given = call.tile(has_values ? 2 : 1);
    const auto require_result = along_rows ? require_result_per_row : require_result_per_column;
    const TypeSet position_types =
        types::kIntegers32 | (has_values && given.element_bytes() == 2 ? types::kIntegers16 : TypeSet{});
    require_type(call, given, searched_types(along_rows));
    if (!require_vec_tiles(call) || !require_row_major(call, given) ||
        !require_type(call, positions, {position_types, position_types}) ||
        !require_result(call, positions, given) ||
        (has_values && !(require_same_type(call, values, given) && require_result(call, values, given)))) {
        return;
    }
    Instruction instruction = vector_instruction(given.type);
    if (given.is_empty()) return call.emit(std::move(instruction));

    const auto result = [&](const Tile& tile, int64_t present) {
        return along_rows ? view(tile, given.valid_rows, present) : view(tile, present, given.valid_cols);
    };
    const Search s{result(values, has_values ? 1 : 0),
                   result(positions, 1),
                   valid_view(given),
                   retyped(call.tile(has_values ? 3 : 2), given.type),
                   along_rows,
                   for_largest};
    instruction.reads(s.src);
    Type compared_as = given.type;
    bool ends_on_scalar_unit = false;
    if (call.vector_unit() == VectorUnit::Registers) {
        describe_search_in_registers(call, instruction, s);
    } else if (along_rows) {
        ends_on_scalar_unit = describe_rows_by_repeats(call, instruction, s);
    } else {
        describe_columns_by_repeats(call, instruction, s);
        // It compares the bits of an integer as a float's.
        compared_as = given.element_bytes() == 2 ? Type::F16 : Type::F32;
    }
    if (call.vector_unit() == VectorUnit::Repeats) end_with_barrier(instruction);

    instruction.execute = [=](const Memory& memory) { find_extremes(memory, s, compared_as); };
    instruction.propagate = [s](const Memory&, Definedness& definedness) {
        const auto propagate = s.along_rows ? propagate_along_rows : propagate_down_columns;
        for (const Tile& found : {s.values, s.positions}) propagate(definedness, found, s.src);
    };
    call.emit(std::move(instruction));
    if (ends_on_scalar_unit) emit_scalar_interlude(call, 4 * s.lines());
}

template <bool kAlongRows, bool kForLargest>
void lower_search(Call& call) {
    search(call, kAlongRows, kForLargest);
}

const Registration kRegistered{{"TROWARGMAX", lower_search<true, true>},
                               {"TROWARGMIN", lower_search<true, false>},
                               {"TCOLARGMAX", lower_search<false, true>},
                               {"TCOLARGMIN", lower_search<false, false>}};

}  // namespace
}  // namespace aicsim::isa
