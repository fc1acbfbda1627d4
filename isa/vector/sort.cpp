// TSORT32 (dst, src, indices[, tmp]) sorts each group of 32 values into records.
#include <numeric>

#include "isa/registry.hpp"
#include "isa/vector/moves.hpp"
#include "isa/vector/records.hpp"
#include "isa/vector/taint.hpp"

namespace aicsim::isa {
namespace {

constexpr int64_t kGroup = 32;

// Three views with the same rows. A short last group is padded.
struct GroupSort {
    Tile records, values, indices;

    template <class Visit>
    void for_each_group(Visit visit) const {
        for (int64_t row = 0; row < values.valid_rows; ++row) {
            for (int64_t col = 0; col < values.valid_cols; col += kGroup) {
                visit(row, col, std::min(kGroup, values.valid_cols - col),
                      records.address_of(row, 0) + col * kRecordBytes);
            }
        }
    }

    [[nodiscard]] Moves moves(const Memory& memory) const {
        Moves all;
        for_each_group([&](int64_t row, int64_t col, int64_t count, uint64_t to) {
            std::array<int64_t, kGroup> keys{};
            std::array<int64_t, kGroup> order{};
            for (int64_t i = 0; i < count; ++i)
                keys[i] = key_at(memory, values.type, values.address_of(row, col + i));
            std::iota(order.begin(), order.end(), 0);
            std::sort(order.begin(), order.begin() + count,
                      [&](int64_t a, int64_t b) { return keys[a] != keys[b] ? keys[a] > keys[b] : a < b; });
            all.push_back({to, Move::kZeros, kGroup * kRecordBytes});
            for (int64_t i = 0; i < kGroup; ++i, to += kRecordBytes) {
                if (i < count)
                    all.push_back({to, values.address_of(row, col + order[i]), values.element_bytes()});
                all.push_back({to + kIndexAt, indices.address_of(row, col + order[i]), sizeof(uint32_t)});
            }
        });
        return all;
    }

    void pad(const Memory& memory) const {
        for_each_group([&](int64_t, int64_t, int64_t count, uint64_t to) {
            for (int64_t i = count; i < kGroup; ++i) {
                store_element(values.type, memory.at(Space::Ub, to + i * kRecordBytes), 0,
                              lowest_value(values.type));
            }
        });
    }

    // An undefined value could land anywhere in its group, and shift all the others.
    void spoil_groups(Definedness& definedness) const {
        for_each_group([&](int64_t row, int64_t col, int64_t count, uint64_t to) {
            const Taint taint = taint_of_run(definedness, values, row, col, count);
            if (taint != 0) definedness.mark(Space::Ub, to, count * kRecordBytes, taint);
        });
    }
};

// A row with a short last group is copied to tmp to be padded: whole, unless it is very long.
int64_t elements_in_tmp(Arch arch, const Tile& values) {
    constexpr int64_t kLongestCopy = 255 * kGroup;
    const int64_t length = arch == Arch::A5 ? row_bytes(values) : values.valid_cols;
    return length <= kLongestCopy ? round_up<int64_t>(values.valid_cols, kGroup) : kGroup;
}

void lower_sort(Call& call) {
    const Tile dst = call.tile(0);
    const Tile src = call.tile(1);
    const Tile indices = call.tile(2);
    if (!require_vec_tiles(call) || !require_sortable(call, dst) || !require_sortable(call, src) ||
        !require_type(call, indices, {{Type::U32}, {Type::U32}}) || !require_row_major(call, indices)) {
        return;
    }
    const bool pads = src.valid_cols % kGroup != 0 && call.is_tile(3);
    require(call, pads || src.valid_cols % kGroup == 0 || dst.is_empty(),
            "a multiple of 32 valid columns in $1, or a tmp tile; it leaves the rest unsorted");
    const Tile values = view(src, dst.valid_rows, pads ? src.valid_cols : src.valid_cols / kGroup * kGroup);
    const int64_t padded = round_up<int64_t>(values.valid_cols, kGroup);
    const GroupSort sort{
        view(dst, values.valid_rows, padded * kRecordBytes / dst.element_bytes()), values,
        view(indices, values.valid_rows, padded, indices.valid_rows == 1 ? 0 : indices.cols)};
    require_apart(call, sort.records, values, "the records outgrow the values that are still to be read");
    require_apart(call, sort.records, sort.indices,
                  "the records outgrow the indices that are still to be read");

    Instruction instruction = vector_instruction(dst.type);
    const bool a2a3 = call.arch() == Arch::A2A3 && !values.is_empty();
    if (pads && !values.is_empty()) {
        uses_temporary(instruction,
                       run_view(retyped(call.tile(3), src.type), elements_in_tmp(call.arch(), values)));
        add_pass(instruction, pass_by_row(VectorOp::Copy, values));
    }
    instruction.reads(values);
    const size_t copied = instruction.accesses.size();
    instruction.reads(sort.indices);
    instruction.writes(sort.records);
    if (a2a3 && pads) starting_late({&instruction.accesses[copied], 2});
    const VectorPass row{VectorOp::Sort, static_cast<uint32_t>(padded / kGroup), 1, a2a3 && pads};
    if (a2a3) {
        add_pass(instruction, row);
        add_chain(instruction, row, values.valid_rows - 1);
        end_with_barrier(instruction);
    } else {
        add_pass(instruction,
                 {row.op, row.repeats * values.valid_rows, std::max<uint32_t>(values.valid_rows, 1)});
    }
    set_moves(instruction, dst.type, [sort](const Memory& memory) { return sort.moves(memory); });
    instruction.execute = [sort, move = std::move(instruction.execute)](const Memory& memory) {
        move(memory);
        sort.pad(memory);
    };
    also_propagate(instruction,
                   [sort](const Memory&, Definedness& definedness) { sort.spoil_groups(definedness); });
    call.emit(std::move(instruction));
}

const Registration kRegistered{{"TSORT32", lower_sort}};

}  // namespace
}  // namespace aicsim::isa
