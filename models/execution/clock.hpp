// Vector clocks over completion: what is known to have finished when something starts.
#pragma once

#include <array>
#include <boost/container/small_vector.hpp>

#include "isa/vocabulary.hpp"

namespace aicsim::models {

// Counts the steps of one pipe, from 1.
using Epoch = uint32_t;

// A lane is a pipe, or kFencedScalar. The lane of S passes to every instruction issued later, whereas
// kFencedScalar holds the same epochs but passes only through flags and PIPE_ALL.
inline constexpr size_t kFencedScalar = isa::kPipeCount;
inline constexpr size_t kLanes = kFencedScalar + 1;

class Clock {
public:
    using Lanes = std::array<Epoch, kLanes>;

    [[nodiscard]] const Lanes& of(int core) const;
    [[nodiscard]] bool covers(int core, isa::Pipe pipe, Epoch epoch) const {
        return of(core)[isa::index_of(pipe)] >= epoch;
    }

    void advance(int core, size_t lane, Epoch epoch);
    void join(const Clock& other);

private:
    struct Entry {
        int core = 0;
        Lanes lanes{};
    };

    Lanes& lanes_of(int core);

    // Sorted and sparse: most cores never hear of one outside their cluster.
    boost::container::small_vector<Entry, 3> entries_;
};

}  // namespace aicsim::models
