// What a checkout of pto-isa leaves unordered among the intrinsics of one tile instruction.
#pragma once

#include "sim/checkers/finding_log.hpp"
#include "sim/checkers/hazard.hpp"
#include "sim/checkers/library_calls.hpp"

namespace aicsim::sim {

class LibraryOrder {
public:
    explicit LibraryOrder(const Citations& cite) : calls_(cite) {}

    LibraryCalls& calls() { return calls_; }

    // Softens a hazard that the library's device tests rely on. `step` makes the second access.
    Hazard review(Hazard hazard, const Touch& first, const Touch& second, const models::Step& step);

    // The library's loops over rows may run past the source and into their own results. So a race in which V
    // reads what an earlier turn wrote is held back, and is a finding only if the value is used.

    // Where the finding for a reviewed pair belongs: in `usual`, or held back.
    FindingLog& log_for(const Touch& first, const Touch& second, FindingLog& usual);
    // The bytes that the current step reads too early. Whoever follows their values takes them.
    std::vector<isa::Region>& early_reads() { return early_reads_; }
    void release(isa::SiteId reader, FindingLog& log);

private:
    bool is_one_call(const Touch& first, const Touch& second);
    bool is_twin_push(const Touch& first, const Touch& second, const models::CoreView& core);

    LibraryCalls calls_;
    std::vector<isa::Region> early_reads_;
    std::map<isa::SiteId, FindingLog> held_;
};

}  // namespace aicsim::sim
