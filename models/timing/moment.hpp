// A time in the timing model, with the chain of activities that led to it.
#pragma once

#include <cstdint>
#include <memory>

#include "models/pooled.hpp"
#include "models/timing/profile.hpp"

namespace aicsim::models {

// An activity that compares quickly.
class PackedActivity {
public:
    PackedActivity(isa::SiteId site, Activity::Kind kind, isa::CoreKind core, isa::Pipe pipe,
                   std::string_view mnemonic, Activity::Delay delay = Activity::Delay::Other)
        : place_(isa::index_of(delay) << 56U | isa::index_of(pipe) << 48U | isa::index_of(core) << 40U |
                 isa::index_of(kind) << 32U | site),
          mnemonic_(mnemonic) {}

    [[nodiscard]] isa::SiteId site() const { return static_cast<isa::SiteId>(place_); }
    [[nodiscard]] Activity unpacked() const {
        return {site(),    part<Activity::Kind>(32), part<isa::CoreKind>(40), part<isa::Pipe>(48),
                mnemonic_, part<Activity::Delay>(56)};
    }
    bool operator==(const PackedActivity& other) const {
        return place_ == other.place_ &&
               (mnemonic_.data() == other.mnemonic_.data() || mnemonic_ == other.mnemonic_);
    }

private:
    template <class Part>
    [[nodiscard]] Part part(unsigned shift) const {
        return static_cast<Part>(place_ >> shift & UINT8_MAX);
    }

    uint64_t place_;
    std::string_view mnemonic_;
};

// A link in a chain of activities, each of which had to wait for the one before; see critical_path.hpp.
// The activity lasts from `begin` to the `begin` of whichever node follows it.
struct PathNode : Pooled<PathNode> {
    // Stands for all nodes before this one.
    struct Folded {
        std::map<Activity, uint64_t> totals;
        long offset = -1;  // of their last block of stretches in the file
    };

    PathNode(const PackedActivity& what, uint64_t cycle, boost::intrusive_ptr<PathNode> earlier)
        : depth(earlier ? earlier->depth + 1 : 0), activity(what), begin(cycle), before(std::move(earlier)) {}
    ~PathNode();

    uint32_t depth;
    PackedActivity activity;
    uint64_t begin;
    boost::intrusive_ptr<PathNode> before;
    std::unique_ptr<Folded> folded;
};

// A time, with the reason why it is no earlier.
struct Moment {
    uint64_t cycle = 0;
    boost::intrusive_ptr<PathNode> path;

    // An assignment that is quicker where the path stays the same, as it mostly does.
    void set(const Moment& other, uint64_t cycles_later = 0) {
        cycle = other.cycle + cycles_later;
        if (path != other.path) path = other.path;
    }
};

}  // namespace aicsim::models
