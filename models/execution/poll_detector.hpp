// Tells the scalar reads with which a kernel waits for another core from ordinary reads.
#pragma once

#include "models/execution/signal_writes.hpp"

namespace aicsim::models {

class PollDetector {
public:
    // For an instruction on S. A read straight after a dcci of its line is a poll even without `volatile`,
    // once it repeats or sees another core's signal. True if it repeats a poll with nothing done in between.
    bool inspect(isa::Instruction& instruction, const SignalWrites& writes);
    // The core has done something other than to look.
    void note_work() {
        recent_.clear();
        flushed_line_.reset();
        flushed_all_ = false;
    }

private:
    struct Read {
        isa::SiteId site;
        uint64_t address;
        bool operator==(const Read&) const = default;
    };

    bool note(const Read& read);

    boost::container::small_vector<Read, 8> recent_;
    std::optional<uint64_t> flushed_line_;
    bool flushed_all_ = false;
};

}  // namespace aicsim::models
