// What the scalar caches have done with each line of GM. Lines that a loop has passed at a steady pace share
// one exact record, so that memory does not grow with its length.
#pragma once

#include <map>

#include "models/execution/clock.hpp"
#include "sim/checkers/citations.hpp"

namespace aicsim::sim {

// What one core has done with one line.
struct Copy {
    static constexpr models::Epoch kNever = ~models::Epoch{0};

    struct Times {
        models::Epoch stored = 0, flushed = kNever, fenced = kNever;
        bool operator==(const Times&) const = default;
    };

    isa::ActorId actor{};
    bool held = false;
    Mention loaded_by;
    // The bytes that changed in GM while the line was held.
    uint64_t outdated = 0;
    Mention outdated_by;
    // The bytes of its latest stores.
    uint64_t stored = 0;
    Mention stored_by;
    Mention polled_by;
    Times at;
    Times pace{0, 0, 0};  // from each line of a stretch to the next

    [[nodiscard]] bool dirty() const { return stored != 0 && at.flushed == kNever; }
};

using Copies = boost::container::small_vector<Copy, 1>;

class CachedLines {
public:
    // Lines whose copies differ only in their times. No other line is known among them.
    struct Stretch {
        uint64_t count = 1;
        uint64_t pitch = 0;
        bool is_open = false;
        Copies copies;  // of the first line
    };

    // Lines to come back to. Once they outnumber the stretches, it is as quick to visit them all.
    struct Marks {
        std::vector<uint64_t> lines;
        bool are_everywhere = false;
    };

    [[nodiscard]] bool empty() const { return stretches_.empty(); }
    [[nodiscard]] size_t stretch_count() const { return stretches_.size(); }

    // The first known line from this one on; UINT64_MAX if there is none.
    [[nodiscard]] uint64_t next_known(uint64_t line) const;
    // Makes the line known. The answer lasts until the next call.
    Copies& open(uint64_t line);

    void mark(Marks& marks, uint64_t line) const;
    // Calls visit(first line, stretch) in order of address, perhaps twice and also for stretches with no
    // mark. One that is left with no copies is forgotten.
    void visit(Marks marks, const std::function<void(uint64_t, Stretch&)>& visit);

private:
    using Stretches = std::map<uint64_t, Stretch>;  // by first line
    using Place = Stretches::iterator;

    Place split(Place place, uint64_t line);
    void close(Place place);
    void join_next(Place place);

    static constexpr size_t kMostOpen = 8;

    Stretches stretches_;
    boost::container::small_vector<Place, kMostOpen> open_;  // oldest first
};

}  // namespace aicsim::sim
