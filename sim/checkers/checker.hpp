// A checker is an observer in a file of its own, which registers it:
//
//     const CheckerRegistration<BoundsChecker> kRegistered;
#pragma once

#include <set>

#include "models/execution/flags.hpp"
#include "models/execution/per_actor.hpp"
#include "models/execution/system.hpp"
#include "sim/checkers/citations.hpp"
#include "sim/checkers/fifo_rings.hpp"
#include "sim/checkers/finding_log.hpp"
#include "sim/checkers/library_order.hpp"
#include "sim/checkers/tile_table.hpp"
#include "sim/experiment.hpp"
#include "sim/workload.hpp"

namespace aicsim::sim {

using models::PerActor;

struct CheckContext {
    const models::Target& target;
    const models::GlobalMemory& gm;
    Citations cite;
    KernelResult& result;
    FindingLog log;
    // Reads that another finding spoils, such as a race. What they see does not count as undefined.
    std::set<isa::SiteId> spoiled_reads;
    std::array<bool, models::kFlagCount> flags_used{};  // so that a fix can name a free one
    LibraryOrder library{cite};
    std::map<uint32_t, TileTable> tiles;  // by the tasks' code
    FifoRings rings;
    const models::System* system = nullptr;
    const Workload* workload = nullptr;  // none for a lone task
    std::vector<RaceListener*> race_listeners;
    // Following undefined bytes and wording findings may cost more than all else in a launch.
    uint64_t* checker_effort = nullptr;

    [[nodiscard]] const models::Task& task_of(const models::CoreView& core) const {
        return system->task(core.task);
    }
    [[nodiscard]] TileTable& tiles_of(const models::CoreView& core) { return tiles[task_of(core).code]; }
};

class Checker : public models::Observer {
public:
    explicit Checker(CheckContext& context) : context_(context) {}

    // The run is over, however it ended.
    virtual void finish() {}
    [[nodiscard]] virtual bool finds_races() const { return false; }

protected:
    CheckContext& context_;
};

using CheckerFactory = std::unique_ptr<Checker> (*)(CheckContext&);

std::vector<CheckerFactory>& checker_factories();

template <class Kind>
struct CheckerRegistration {
    CheckerRegistration() {
        checker_factories().push_back([](CheckContext& context) -> std::unique_ptr<Checker> {
            return std::make_unique<Kind>(context);
        });
    }
};

}  // namespace aicsim::sim
