// Accesses of one shape, made by nested loops that each keep a steady pace in address, epoch and order.
#pragma once

#include <boost/container/static_vector.hpp>

#include "sim/history/shadow.hpp"

namespace aicsim::sim {

// Its members are numbered in order of time, and the outermost loop has no end.
struct LoopNest {
    // From one member to another. It wraps, so it may lead backwards.
    struct Offset {
        uint64_t address = 0, order = 0;
        models::Epoch epoch = 0;

        bool operator==(const Offset&) const = default;
        [[nodiscard]] Offset plus(const Offset& step, uint64_t times = 1) const {
            return {address + times * step.address, order + times * step.order,
                    epoch + static_cast<models::Epoch>(times) * step.epoch};
        }
    };
    struct Loop {
        Offset step;
        uint64_t unit;  // the members of one trip
    };

    static constexpr size_t kMostLoops = 4;

    RecalledAccess first;
    boost::container::static_vector<Loop, kMostLoops> loops;  // innermost first

    // Whether the access differs from the first by an offset alone.
    [[nodiscard]] bool admits(const isa::Region& region, const PastAccess& access) const;
    [[nodiscard]] Offset offset_of(const isa::Region& region, const PastAccess& access) const;
    [[nodiscard]] Offset offset_of(uint64_t member) const;
    [[nodiscard]] RecalledAccess member(uint64_t number) const;

    // The bytes of so many trips of one loop, from a member that begins one.
    [[nodiscard]] isa::Region trips(uint64_t member, size_t loop, uint64_t count) const;
    // Whether a member in [from, to) shares a byte with the region.
    [[nodiscard]] bool touches(uint64_t from, uint64_t to, const isa::Region& region) const;
    // Whether the members touch the same bytes in the same way, whenever they do.
    [[nodiscard]] bool has_ground_of(const LoopNest& other) const;
};

// Learns the nest that one access of one site follows.
class LoopPredictor {
public:
    [[nodiscard]] bool foresees(const isa::Region& region, const PastAccess& access) const {
        return !nest_.loops.empty() && nest_.offset_of(region, access) == next_ &&
               nest_.admits(region, access);
    }
    void follow(const isa::Access& access, const PastAccess& summary, bool is_foreseen);

    [[nodiscard]] const LoopNest& nest() const { return nest_; }
    [[nodiscard]] uint64_t length() const { return length_; }
    // Whether any of its loops changes the address.
    [[nodiscard]] bool moves() const { return moves_; }

private:
    bool lengthen_inner_loop(const LoopNest::Offset& offset);
    bool add_outer_loop(const LoopNest::Offset& offset);
    // Keeps only the members from this one on, and so many loops.
    void begin_at(uint64_t member, size_t loops);

    uint64_t length_ = 0;
    LoopNest::Offset next_;
    bool moves_ = false;
    LoopNest nest_;
};

}  // namespace aicsim::sim
