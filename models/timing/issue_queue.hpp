// The bounded queue in front of a pipe. Each place holds when its instruction was issued, or else when it
// became free.
#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "models/timing/moment.hpp"

namespace aicsim::models {

class IssueQueue {
public:
    explicit IssueQueue(size_t depth) : places_(depth), depth_(depth) {}

    [[nodiscard]] size_t size() const { return size_; }
    [[nodiscard]] size_t free_places() const { return depth_ - size_; }

    [[nodiscard]] const Moment& next_free() const { return places_[tail_]; }
    void push(const Moment& issued, uint64_t cycles_later) {
        pass(tail_).set(issued, cycles_later);
        ++size_;
    }

    [[nodiscard]] const Moment& front() const { return places_[head_]; }
    void pop(const Moment& started) {
        pass(head_).set(started);
        --size_;
    }

    // The new places have always been free.
    void double_depth() {
        std::ranges::rotate(places_, places_.begin() + static_cast<ptrdiff_t>(std::exchange(head_, 0)));
        tail_ = size_;
        places_.resize(depth_ *= 2);
    }

private:
    Moment& pass(size_t& place) {
        Moment& moment = places_[place];
        if (++place == depth_) place = 0;
        return moment;
    }

    std::vector<Moment> places_;
    size_t depth_;
    size_t head_ = 0, tail_ = 0, size_ = 0;
};

}  // namespace aicsim::models
