// The rings that blocks have in GM. A race between two blocks that lies in both their rings is a fault of the
// workspace's layout, and no missing flag.
#pragma once

#include "isa/sharing/fifo_notice.hpp"
#include "models/execution/observer.hpp"
#include "sim/checkers/citations.hpp"
#include "sim/checkers/finding_log.hpp"

namespace aicsim::sim {

class FifoRings {
public:
    void add(const models::CoreView& core, isa::SiteId declared_at, const isa::FifoRingNotice& notice);
    // Logs the overlap and returns true, if that is why these two actors meet at `address`.
    bool explain_race(isa::ActorId first, isa::ActorId second, uint64_t address, const Citations& cite,
                      FindingLog& log) const;

private:
    struct Ring {
        isa::Region bytes;
        bool runs_both_ways;
        isa::SiteId declared_at;
        models::TaskId task;
        int block;
    };

    [[nodiscard]] const Ring* find(isa::ActorId actor, uint64_t address) const;

    std::map<isa::ActorId, std::vector<Ring>> rings_;
};

}  // namespace aicsim::sim
