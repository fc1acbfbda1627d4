// TMRGSORT merges sorted lists of records: each four blocks of one tile (dst, src, block_length), or two to
// four tiles (dst, counts, tmp, src0, src1, ...).
#include <memory>

#include "aicsim/options.hpp"
#include "isa/registry.hpp"
#include "isa/vector/moves.hpp"
#include "isa/vector/sorting.hpp"

namespace aicsim::isa {
namespace {

int64_t records_in(int64_t elements, const Tile& tile) {
    return std::max<int64_t>(elements, 0) * tile.element_bytes() / kRecordBytes;
}

Tile records_view(const Tile& tile, int64_t records) {
    return run_view(tile, records * kRecordBytes / tile.element_bytes());
}

void read_list(const Call& call, Instruction& instruction, const Tile& list, const Tile& output) {
    require_apart(call, output, list, "it is written while the lists are still being read");
    for (Access& access : instruction.reads(list)) access.alignment = kRecordBytes;
}

void merge_blocks(const Call& call) {
    const Tile src = call.tile(1);
    const int64_t block = static_cast<uint32_t>(call.integer(2));
    const int64_t length = records_in(block, src);
    if (!require(call, length > 0 && block * src.element_bytes() % kRecordBytes == 0,
                 "blocks of whole records")) {
        return;
    }
    const int64_t repeats = std::max(src.valid_cols, 0) / (block * static_cast<int64_t>(kMergeWays));
    expect(call, call.vector_unit() == VectorUnit::Registers || block % 64 == 0,
           "a block length that is a multiple of 64");
    expect(call, src.valid_cols % (block * static_cast<int64_t>(kMergeWays)) == 0,
           "$1 to hold whole groups of four blocks; it leaves out the rest");
    require(call, repeats <= 255, "at most 255 groups of four blocks");

    const Tile output = records_view(call.tile(0), repeats * length * static_cast<int64_t>(kMergeWays));
    Instruction instruction = vector_instruction(src.type);
    read_list(call, instruction, run_view(src, output.valid_cols), output);
    instruction.writes(output);
    Merge merge{src.type, output.address, {}, {length, length, length, length}};
    for (size_t list = 0; list < kMergeWays; ++list)
        merge.lists[list] = src.address + list * length * kRecordBytes;
    set_merges(instruction, merge, repeats);
    call.emit(std::move(instruction));
}

// The records reach dst from tmp, so its valid columns may keep only the best of them.
void copy_from_tmp(const Call& call) {
    const Tile dst = as_copied(VectorUnit::Repeats, run_view(call.tile(0), call.tile(0).valid_cols));
    const Tile tmp = run_view(call.tile(2), dst.valid_cols);
    if (call.vector_unit() == VectorUnit::Repeats) call.emit_hidden_barrier(Pipe::V);
    Instruction copy = vector_instruction(dst.type);
    copy.hidden = true;
    copy.reads(tmp);
    copy.writes(dst);
    set_moves(copy, dst.type, Moves{move_rows(dst, tmp)});
    add_pass(copy, pass_over_bytes(VectorOp::Copy, row_bytes(dst)));
    call.emit(std::move(copy));
}

void merge_tiles(const Call& call) {
    constexpr size_t kFirstList = 3;
    const Tile tmp = call.tile(2);
    Merge merge{tmp.type, tmp.address, {}, {}, call.option("Exhausted", false)};
    size_t ways = 0;
    int64_t records = 0;
    for (; ways < kMergeWays && call.is_tile(kFirstList + ways); ++ways) {
        const Tile list = call.tile(kFirstList + ways);
        merge.lists[ways] = list.address;
        records += merge.lengths[ways] = records_in(list.valid_cols, list);
    }
    const Tile output = records_view(tmp, records);
    Instruction instruction = vector_instruction(tmp.type);
    for (size_t i = 0; i < ways; ++i) {
        read_list(call, instruction, records_view(call.tile(kFirstList + i), merge.lengths[i]), output);
    }
    set_merges(instruction, merge, 1);
    const auto taken = std::make_shared<MergeCounts>();
    if (merge.stops_at_first_end) {
        instruction.add_indexed_accesses = [=](const Memory& memory, Instruction& self) {
            *taken = merge.counts(memory);
            self.writes(records_view(tmp, (*taken)[0] + (*taken)[1] + (*taken)[2] + (*taken)[3]));
        };
    } else {
        instruction.writes(output);
    }
    call.emit(std::move(instruction));
    if (merge.stops_at_first_end) {
        call.emit_hidden_flag_pair(Pipe::V, Pipe::S);
        const auto count = [&](size_t list) { return static_cast<uint16_t>((*taken)[list]); };
        call.object<pto::MrgSortExecutedNumList>(1) = {count(0), count(1), count(2), count(3)};
    }
    copy_from_tmp(call);
}

void lower_merge(Call& call) {
    if (!require_vec_tiles(call)) return;
    for (size_t i = 0; i < call.operands().size(); ++i) {
        if (!call.is_tile(i)) continue;
        if (!require_sortable(call, call.tile(i))) return;
        require(call, call.tile(i).rows == 1, "tiles with one row");
    }
    if (call.is_tile(1)) return merge_blocks(call);
    merge_tiles(call);
}

const Registration kRegistered{{"TMRGSORT", lower_merge}};

}  // namespace
}  // namespace aicsim::isa
