// Vector clocks over completion: what is known to have finished when something starts.
#pragma once

#include <algorithm>
#include <array>
#include <cstring>
#include <memory>
#include <vector>

#include "models/execution/actor_set.hpp"

namespace aicsim::models {

// Counts the steps of one pipe, from 1.
using Epoch = uint32_t;

// A lane is a pipe, or kFencedScalar. The lane of S passes to every instruction issued later, whereas
// kFencedScalar holds the same epochs but passes only through flags, PIPE_ALL and a dsb of UB.
inline constexpr size_t kFencedScalar = isa::kPipeCount;
inline constexpr size_t kLanes = kFencedScalar + 1;

class Clock {
    struct Others;

public:
    using Lanes = std::array<Epoch, kLanes>;

    // What is known of other actors. It never changes, so clocks pass one among them until there is news.
    using Background = std::shared_ptr<const Others>;

    // The epoch of every pipe of an actor whose task has ended before this began.
    static constexpr Epoch kEnded = ~Epoch{0} - 1;

    Clock() = default;
    Clock(ActorId own, ActorRange block, Background background = {})
        : actor_(own), block_(block), far_(std::move(background)) {}

    // Adds that these actors have ended.
    static Background background_after(const Background& known, ActorRange ended);
    static bool has_seen_end(const Background& known, ActorId actor);
    static void merge(Background& mine, const Background& theirs);
    // What it knows of actors outside its block.
    [[nodiscard]] const Background& background() const { return far_; }
    [[nodiscard]] bool has_ended(ActorId actor) const { return of(actor)[0] == kEnded; }

    [[nodiscard]] const Lanes& of(ActorId actor) const { return actor == actor_ ? own_ : of_other(actor); }
    [[nodiscard]] bool covers(ActorId actor, isa::Pipe pipe, Epoch epoch) const {
        return of(actor)[isa::index_of(pipe)] >= epoch;
    }

    // Whether the actor is of the same block as its own.
    [[nodiscard]] bool is_near(ActorId actor) const { return block_.holds(actor); }

    // Of its own actor.
    void advance(size_t lane, Epoch epoch) { own_[lane] = std::max(own_[lane], epoch); }

    void join(const Clock& other) {
        raise(own_, other.of(actor_));
        if (other.actor_ != actor_ || other.near_ != near_ || other.far_ != far_) join_others(other);
    }

private:
    struct Entry {
        ActorId actor{};
        Lanes lanes{};
        bool operator==(const Entry&) const = default;
    };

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
    static void merge(Background& mine, const Entry& news);
    [[nodiscard]] const Lanes& of_other(ActorId actor) const;
    void join_others(const Clock& other);

    ActorId actor_ = ActorId::None;
    ActorRange block_;
    Lanes own_{};
    // The cores of one block hear of each other far more often than of the rest. Either may also hold
    // outdated entries that belong elsewhere.
    Background near_, far_;
};

}  // namespace aicsim::models
