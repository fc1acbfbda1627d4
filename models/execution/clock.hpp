// Vector clocks over completion: what is known to have finished when something starts.
#pragma once

#include <algorithm>
#include <array>
#include <cstring>
#include <memory>
#include <vector>

#include "isa/vocabulary.hpp"

namespace aicsim::models {

// Counts the steps of one pipe, from 1.
using Epoch = uint32_t;

// A lane is a pipe, or kFencedScalar. The lane of S passes to every instruction issued later, whereas
// kFencedScalar holds the same epochs but passes only through flags, PIPE_ALL and a dsb of UB.
inline constexpr size_t kFencedScalar = isa::kPipeCount;
inline constexpr size_t kLanes = kFencedScalar + 1;

class Clock {
public:
    using Lanes = std::array<Epoch, kLanes>;

    Clock() = default;
    explicit Clock(const isa::CoreInfo& core)
        : core_(core.index), block_size_(isa::cores_per_block(core.launch)) {}

    [[nodiscard]] const Lanes& of(int core) const { return core == core_ ? own_ : of_other(core); }
    [[nodiscard]] bool covers(int core, isa::Pipe pipe, Epoch epoch) const {
        return of(core)[isa::index_of(pipe)] >= epoch;
    }

    // Whether the core is of the same block as its own.
    [[nodiscard]] bool is_near(int core) const { return core / block_size_ == core_ / block_size_; }

    // Of its own core.
    void advance(size_t lane, Epoch epoch) { own_[lane] = std::max(own_[lane], epoch); }

    void join(const Clock& other) {
        raise(own_, other.of(core_));
        if (other.core_ != core_ || other.near_ != near_ || other.far_ != far_) join_others(other);
    }

private:
    struct Entry {
        int core = 0;
        Lanes lanes{};
        bool operator==(const Entry&) const = default;
    };
    // Sorted by core, and never changed: clocks pass one list among them until there is news.
    using Entries = std::shared_ptr<const std::vector<Entry>>;

    // Four lanes at a time, which compilers do not see by themselves at -O2.
    static void raise(Lanes& lanes, const Lanes& other) {
        using Four [[gnu::vector_size(4 * sizeof(Epoch))]] = Epoch;
        size_t lane = 0;
        for (Four mine, theirs; lane + 4 <= kLanes; lane += 4) {
            std::memcpy(&mine, &lanes[lane], sizeof mine);
            std::memcpy(&theirs, &other[lane], sizeof theirs);
            mine = mine > theirs ? mine : theirs;
            std::memcpy(&lanes[lane], &mine, sizeof mine);
        }
        for (; lane < kLanes; ++lane) lanes[lane] = std::max(lanes[lane], other[lane]);
    }
    static void merge(Entries& mine, const Entries& theirs);
    static void merge(Entries& mine, const Entry& news);
    [[nodiscard]] const Lanes& of_other(int core) const;
    void join_others(const Clock& other);

    int core_ = -1;
    int block_size_ = 1;
    Lanes own_{};
    // The cores of one block hear of each other far more often than of the rest. Either list may also hold
    // outdated entries that belong elsewhere.
    Entries near_, far_;
};

}  // namespace aicsim::models
