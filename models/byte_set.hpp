// A set of addresses, kept as intervals.
#pragma once

#include <boost/icl/interval_set.hpp>

#include "isa/region.hpp"

namespace aicsim::models {

class ByteSet {
public:
    void add(uint64_t address, uint64_t bytes) { set_.add(interval(address, bytes)); }
    void remove(const isa::Region& region) {
        if (!boost::icl::intersects(set_, interval(region.begin(), region.end() - region.begin()))) return;
        region.for_each_run(
            [&](uint64_t address, uint64_t bytes) { set_.subtract(interval(address, bytes)); });
    }

    [[nodiscard]] bool has_any(uint64_t address, uint64_t bytes) const {
        return boost::icl::intersects(set_, interval(address, bytes));
    }
    [[nodiscard]] bool has_all(uint64_t address, uint64_t bytes) const {
        return boost::icl::contains(set_, interval(address, bytes));
    }
    // How many of the bytes, from the first on, are all in the set or all outside it.
    [[nodiscard]] uint64_t alike(uint64_t address, uint64_t bytes) const {
        const auto next = set_.lower_bound(interval(address, 1));
        if (next == set_.end()) return bytes;
        return std::min(bytes, (next->lower() <= address ? next->upper() : next->lower()) - address);
    }
    template <class Visit>
    void for_each_run(Visit visit) const {
        for (const Interval& run : set_) visit(run.lower(), run.upper() - run.lower());
    }

private:
    using Interval = boost::icl::right_open_interval<uint64_t>;

    static Interval interval(uint64_t address, uint64_t bytes) { return {address, address + bytes}; }

    boost::icl::interval_set<uint64_t, std::less, Interval> set_;
};

}  // namespace aicsim::models
