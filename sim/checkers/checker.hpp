// A checker is an observer in a file of its own, which registers it:
//
//     const CheckerRegistration<BoundsChecker> kRegistered;
#pragma once

#include <set>

#include "models/execution/machine.hpp"
#include "sim/checkers/citations.hpp"
#include "sim/checkers/finding_log.hpp"
#include "sim/checkers/library_order.hpp"

namespace aicsim::sim {

struct CheckContext {
    const models::Target& target;
    const models::GlobalMemory& gm;
    bool runtime_drains;
    Citations cite;
    KernelResult& result;
    FindingLog log;
    // Reads that race with a write. What they see is a matter of timing, so it does not count as undefined.
    std::set<isa::SiteId> racy_reads;
    LibraryOrder library{cite};
    // Following undefined bytes and wording findings may cost more than all else in a launch.
    uint64_t* checker_effort = nullptr;
};

class Checker : public models::Observer {
public:
    explicit Checker(CheckContext& context) : context_(context) {}

    // The run is over, however it ended.
    virtual void finish() {}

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

// What a checker keeps for each core that is running.
template <class State>
class PerCore {
public:
    State& operator[](int core) {
        const auto index = static_cast<size_t>(core);
        return index < states_.size() && states_[index] ? *states_[index] : add(index);
    }
    void erase(int core) {
        if (static_cast<size_t>(core) < states_.size()) states_[static_cast<size_t>(core)].reset();
    }

private:
    [[gnu::noinline]] State& add(size_t index) {
        if (index >= states_.size()) states_.resize(index + 1);
        states_[index] = std::make_unique<State>();
        return *states_[index];
    }

    std::vector<std::unique_ptr<State>> states_;
};

}  // namespace aicsim::sim
