// Tells a loop that waits for another core with TLOAD from one that races with it, by what the loop does.
//
// A load that is not ordered after another core's write may legally miss it. So its first looks do. A poll
// looks again until it gets the write, and then stops. Any other loop ends sooner, or goes on regardless.
#pragma once

#include <set>

#include "models/execution/signal_writes.hpp"

namespace aicsim::models {

class LoadPolls {
public:
    struct Verdict {
        bool looks_again = false;
        bool acquires = false;             // the signals of the writes that it sees
        std::optional<uint64_t> withheld;  // it misses the unordered writes after this one
    };

    // The GM that the instruction reads, if it may be a look.
    static const isa::Access* watched_by(const isa::Instruction& instruction);

    Verdict look(const isa::Instruction& load, ActorId reader, const Clock& start,
                 const SignalWrites& writes);
    // The scalar unit has read on-chip memory, which a loop must do to end on what it loaded.
    void note_scalar_read() { ++scalar_reads_; }
    // The core has gone on to other work. Gives the sites that have proved to be polls.
    std::vector<isa::SiteId> settle();

    [[nodiscard]] bool is_settled() const { return looks_.empty(); }

private:
    struct Look {
        isa::SiteId site;
        uint64_t address;
        uint64_t scalar_reads;  // before the latest
        int count = 0;          // of looks in a row since the last news
        // How many of them miss the next. With one, any loop of two trips would pass for a poll. It grows, so
        // that a long loop is unlikely to end just as news comes.
        int misses = 2;
        uint64_t seen = 0;      // the number of the latest write that it could see
        bool saw_news = false;  // the latest look did
    };

    std::vector<Look> looks_;
    std::set<isa::SiteId> confirmed_;
    uint64_t scalar_reads_ = 0;
};

}  // namespace aicsim::models
