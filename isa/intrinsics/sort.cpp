// a2a3's sorting intrinsics.
#include "isa/intrinsics/lanes.hpp"
#include "isa/intrinsics/status.hpp"
#include "isa/vector/sorting.hpp"

namespace aicsim::isa {
namespace {

Tile run_at(const Place& place, int64_t count) {
    return run_view(tile_at(place), count);
}

// (records, values, indices, groups)
void sort_groups(Call& call) {
    expect_operands(call, 4);
    const int64_t groups = field(call, 3, 8);
    const Tile values = run_at(pointee(call, 1, Space::Ub), groups * kSortGroup);
    const Tile indices = run_at(pointee(call, 2, Space::Ub), values.valid_cols);
    const Tile records =
        run_at(pointee(call, 0, Space::Ub), values.valid_cols * kRecordBytes / values.element_bytes());
    Instruction instruction = vector_intrinsic(VectorOp::Sort, values.type, groups);
    instruction.reads(values);
    instruction.reads(indices);
    instruction.writes(records);
    set_group_sort(instruction, records, values, indices);
    call.emit(std::move(instruction));
}

struct MergedCounts : StatusRegister {};

// (dst, the lists' addresses, their four lengths, repeats | which lists << 8 | stop at the first end << 12)
void merge_lists(Call& call) {
    expect_operands(call, 4);
    const Place dst = pointee(call, 0, Space::Ub);
    const auto* lists = reinterpret_cast<const uint64_t*>(call.integer(1));
    const auto configuration = static_cast<uint64_t>(call.integer(3));
    const int64_t repeats = bit_field(configuration, 0, 8);
    Merge merge{dst.type, dst.address, {}, {}, bit_field(configuration, 12, 1) != 0};
    if (merge.stops_at_first_end && repeats != 1) call.unsupported("with repeats that may stop early");

    int64_t bytes = 0;
    for (int list = 0; list < static_cast<int>(kMergeWays); ++list) {
        if (bit_field(configuration, 8 + list, 1) == 0) continue;
        merge.lists.at(list) = place_at(Space::Ub, lists[list], dst.type).address;
        merge.lengths.at(list) = bit_field(static_cast<uint64_t>(call.integer(2)), 16 * list, 16);
        bytes += merge.lengths.at(list) * kRecordBytes;
    }
    Instruction instruction = vector_instruction(dst.type);
    for (size_t list = 0; list < kMergeWays; ++list) {
        Place from = place_at(Space::Ub, merge.lists.at(list), dst.type);
        from.alignment = kRecordBytes;
        from.declare(instruction, from.run(0, merge.lengths.at(list) * kRecordBytes).repeated(repeats, bytes),
                     Access::Kind::Read);
    }
    set_merges(instruction, merge, repeats);
    const StatusRegister::Slot counts = call.core().state<MergedCounts>().renew();
    if (merge.stops_at_first_end) {
        instruction.add_indexed_accesses = [=](const Memory& memory, Instruction& self) {
            const MergeCounts taken = merge.counts(memory);
            *counts = taken[0] | taken[1] << 16 | taken[2] << 32 | taken[3] << 48;
            dst.declare(self, dst.run(0, (taken[0] + taken[1] + taken[2] + taken[3]) * kRecordBytes),
                        Access::Kind::Write);
        };
    } else {
        *counts = 0;
        dst.declare(instruction, dst.run(0, repeats * bytes), Access::Kind::Write);
    }
    call.emit(std::move(instruction));
}

const Registration kRegistered{
    on_a2a3("vbitsort", sort_groups),
    on_a2a3("vmrgsort4", merge_lists),
    on_a2a3(
        "get_vms4_sr", [](Call& call) { call.core().state<MergedCounts>().read(call); },
        Lowering::Kind::Query),
};

}  // namespace
}  // namespace aicsim::isa
