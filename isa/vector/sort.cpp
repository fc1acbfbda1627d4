// TSORT32 (dst, src, indices[, tmp]) sorts each group of 32 values into records.
#include "isa/registry.hpp"
#include "isa/vector/sorting.hpp"

namespace aicsim::isa {
namespace {

// A row with a short last group is copied to tmp to be padded: whole, unless it is very long.
int64_t elements_in_tmp(VectorUnit vector_unit, const Tile& values) {
    constexpr int64_t kLongestCopy = 255 * kSortGroup;
    const int64_t length = vector_unit == VectorUnit::Registers ? row_bytes(values) : values.valid_cols;
    return length <= kLongestCopy ? round_up<int64_t>(values.valid_cols, kSortGroup) : kSortGroup;
}

void lower_sort(Call& call) {
    const Tile dst = call.tile(0);
    const Tile src = call.tile(1);
    const Tile indices = call.tile(2);
    if (!require_vec_tiles(call) || !require_sortable(call, dst) || !require_sortable(call, src) ||
        !require_type(call, indices, {{Type::U32}, {Type::U32}}) || !require_row_major(call, indices)) {
        return;
    }
    const bool pads = src.valid_cols % kSortGroup != 0 && call.is_tile(3);
    require(call, pads || src.valid_cols % kSortGroup == 0 || dst.is_empty(),
            "a multiple of 32 valid columns in $1, or a tmp tile; it leaves the rest unsorted");
    const Tile values =
        view(src, dst.valid_rows, pads ? src.valid_cols : src.valid_cols / kSortGroup * kSortGroup);
    const int64_t padded = round_up<int64_t>(values.valid_cols, kSortGroup);
    const Tile records = view(dst, values.valid_rows, padded * kRecordBytes / dst.element_bytes());
    const Tile tags = view(indices, values.valid_rows, padded, indices.valid_rows == 1 ? 0 : indices.cols);
    require_apart(call, records, values, "the records outgrow the values that are still to be read");
    require_apart(call, records, tags, "the records outgrow the indices that are still to be read");

    Instruction instruction = vector_instruction(dst.type);
    const bool by_repeats = call.vector_unit() == VectorUnit::Repeats && !values.is_empty();
    if (pads && !values.is_empty()) {
        uses_temporary(instruction, run_view(retyped(call.tile(3), src.type),
                                             elements_in_tmp(call.vector_unit(), values)));
        add_pass(instruction, pass_by_row(VectorOp::Copy, values));
    }
    instruction.reads(values);
    const size_t copied = instruction.accesses.size();
    instruction.reads(tags);
    instruction.writes(records);
    if (by_repeats && pads) starting_late({&instruction.accesses[copied], 2});
    const VectorPass row{VectorOp::Sort, static_cast<uint32_t>(padded / kSortGroup), 1, by_repeats && pads};
    if (by_repeats) {
        add_pass(instruction, row);
        add_chain(instruction, row, values.valid_rows - 1);
        end_with_barrier(instruction);
    } else {
        add_pass(instruction,
                 {row.op, row.repeats * values.valid_rows, std::max<uint32_t>(values.valid_rows, 1)});
    }
    set_group_sort(instruction, records, values, tags);
    call.emit(std::move(instruction));
}

const Registration kRegistered{{"TSORT32", lower_sort}};

}  // namespace
}  // namespace aicsim::isa
