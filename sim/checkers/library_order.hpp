// What a checkout of pto-isa leaves unordered among the intrinsics of one tile instruction.
#pragma once

#include "models/execution/per_actor.hpp"
#include "sim/checkers/finding_log.hpp"
#include "sim/checkers/hazard.hpp"
#include "sim/checkers/library_calls.hpp"

namespace aicsim::sim {

class LibraryOrder {
public:
    explicit LibraryOrder(const Citations& cite) : calls_(cite) {}

    LibraryCalls& calls() { return calls_; }

    // The library issues a long instruction in short pieces, which `review` puts together again.
    void note_vector_step(const models::Step& step);

    // Softens a hazard that the library's device tests rely on. `step` makes the second access.
    Hazard review(Hazard hazard, const Touch& first, const Touch& second, const models::Step& step,
                  uint32_t streaming_repeats);

    void forget(isa::ActorId actor) { pieces_.erase(actor); }

    // The library's loops over rows may run past the source and into their own results. So a race in which V
    // reads what an earlier turn wrote is held back, and is a finding only if the value is used.

    // Where the finding for a reviewed pair belongs: in `usual`, or held back.
    FindingLog& log_for(const Touch& first, const Touch& second, FindingLog& usual);
    // The bytes that the current step reads too early. Whoever follows their values takes them.
    std::vector<isa::Region>& early_reads() { return early_reads_; }
    void release(isa::SiteId reader, FindingLog& log);

private:
    // The latest steps of a core's V. Those of one site in a row are one piece.
    struct Pieces {
        struct Piece {
            Mention instruction;
            uint64_t first_order = 0, repeats = 0;
        };
        std::array<Piece, 64> ring;
        size_t count = 0;
    };

    uint64_t repeats_of_call(const PastAccess& access);
    Hazard review_chain(Hazard hazard, const Touch& first, const Touch& second, const models::Step& step,
                        uint32_t streaming_repeats);
    bool is_one_call(const Touch& first, const Touch& second);
    bool is_twin_push(const Touch& first, const Touch& second, const models::CoreView& core);

    LibraryCalls calls_;
    models::PerActor<Pieces> pieces_;
    std::vector<isa::Region> early_reads_;
    std::map<isa::SiteId, FindingLog> held_;
};

}  // namespace aicsim::sim
