// task-race in a host program: launches and copies that share bytes, with no stream or event to order them.
#pragma once

#include <deque>

#include "tools/runtime/operation.hpp"

namespace aicsim::runtime {

class StreamRaces {
public:
    struct Race {
        sim::Finding finding;
        const HostLaunch* launch;  // the later one that is a kernel's, if any
    };

    explicit StreamRaces(const models::GlobalMemory& gm) : gm_(gm) {}

    // Of an operation that has just run, with those that ran before it. If it has polled what one of them
    // wrote, it learns of that one.
    [[nodiscard]] std::vector<Race> find(Operation& later) const;
    void remember(const OperationPtr& operation);
    // All that the host knows to have ended precedes whatever it submits from now on.
    void forget(const Knowledge& of_host);

private:
    [[nodiscard]] Race describe(const Operation& earlier, const Operation& later,
                                const Footprint::Conflict& conflict) const;

    const models::GlobalMemory& gm_;
    std::map<int, std::deque<OperationPtr>> by_stream_;
};

}  // namespace aicsim::runtime
