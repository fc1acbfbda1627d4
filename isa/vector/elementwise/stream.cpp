#include "isa/vector/elementwise/stream.hpp"

#include <set>
#include <vector>

namespace aicsim::isa {
namespace {

struct Repeat {
    int64_t row, col, count;
};

std::vector<Repeat> repeats_of(Extent extent, int64_t lanes, RepeatOrder order) {
    std::vector<Repeat> repeats;
    for (int64_t row = 0; row < extent.rows; ++row) {
        for (int64_t col = 0; col < extent.cols; col += lanes) {
            repeats.push_back({row, col, std::min(lanes, extent.cols - col)});
        }
    }
    if (order == RepeatOrder::TailsLast) {
        std::stable_partition(repeats.begin(), repeats.end(),
                              [&](const Repeat& r) { return r.count == lanes; });
    }
    return repeats;
}

// The 32-byte blocks that one repeat touches.
struct Blocks {
    uint64_t first, end;

    Blocks(const Stream& stream, const Repeat& repeat)
        : first(stream.address_of(repeat.row, repeat.col) / kBlockBytes),
          end(divide_up(stream.address_of(repeat.row, repeat.col) + stream.bytes_of(repeat.count),
                        kBlockBytes)) {}
};

}  // namespace

bool works_in_place(const Stream& dst, const Stream& src, Extent extent, RepeatOrder order) {
    // Such a shape is far out of bounds, which is reported as that.
    constexpr int64_t kMostElements = int64_t{1} << 20;
    if (extent.rows * extent.cols > kMostElements) return true;

    const auto lanes = static_cast<int64_t>(8 * kRepeatBytes) / std::max(dst.bits, src.bits);
    const std::vector<Repeat> repeats = repeats_of(extent, lanes, order);
    std::set<uint64_t> written;
    for (const Repeat& repeat : repeats) {
        const Blocks reads(src, repeat);
        const Blocks writes(dst, repeat);
        const auto spoiled = written.lower_bound(reads.first);
        if (spoiled != written.end() && *spoiled < reads.end) return false;
        const bool meet = writes.first < reads.end && reads.first < writes.end;
        if (meet && dst.bits == src.bits && writes.first != reads.first) return false;
        for (uint64_t block = writes.first; block < writes.end; ++block) written.insert(block);
    }
    return true;
}

}  // namespace aicsim::isa
