// Stretches of time in order, of which neighbours are joined once there are too many to draw.
#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

namespace aicsim::sim {

class SliceList {
public:
    struct Slice {
        uint64_t begin, end, busy, line;
    };

    explicit SliceList(size_t most) : most_(most) {}

    void add(const Slice& slice) {
        join_or_append(slice);
        while (slices_.size() > most_) {
            grain_ = std::max(2 * grain_, (slices_.back().end - slices_.front().begin) / most_ + 1);
            for (const Slice& one : std::exchange(slices_, {})) join_or_append(one);
        }
    }

    [[nodiscard]] const std::vector<Slice>& slices() const { return slices_; }

private:
    // What is joined keeps the line of its longer part.
    void join_or_append(const Slice& slice) {
        if (slices_.empty() || std::max(slice.end, slices_.back().end) - slices_.back().begin > grain_)
            return slices_.push_back(slice);
        Slice& last = slices_.back();
        last = {last.begin, std::max(last.end, slice.end), last.busy + slice.busy,
                slice.busy > last.busy ? slice.line : last.line};
    }

    size_t most_;
    uint64_t grain_ = 0;
    std::vector<Slice> slices_;
};

}  // namespace aicsim::sim
