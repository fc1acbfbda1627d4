// What the two sorting operations of the vector unit do to their records.
#pragma once

#include "isa/vector/records.hpp"

namespace aicsim::isa {

inline constexpr int64_t kSortGroup = 32;
inline constexpr size_t kMergeWays = 4;

// Three views with the same rows. A short last group is padded.
void set_group_sort(Instruction& instruction, const Tile& records, const Tile& values, const Tile& indices);

using MergeCounts = std::array<int64_t, kMergeWays>;

struct Merge {
    Type type;
    uint64_t to;
    std::array<uint64_t, kMergeWays> lists;
    MergeCounts lengths;
    bool stops_at_first_end = false;

    // How many records each list gives.
    [[nodiscard]] MergeCounts counts(const Memory& memory) const;
};

// `repeats` merges, each on the records after those of the one before.
void set_merges(Instruction& instruction, const Merge& first, int64_t repeats);

}  // namespace aicsim::isa
