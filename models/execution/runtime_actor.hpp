// The runtime as it acts for one task: it reads a predicate, copies for the host, or watches a counter.
#pragma once

#include "models/execution/run_state.hpp"
#include "models/execution/task_graph.hpp"

namespace aicsim::models {

class RuntimeActor final : public RuntimePort {
public:
    RuntimeActor(RunState& run, TaskId task, TaskGraph::Node& node) : run_(run), task_(task), node_(node) {}

    void access(const isa::Access& access, isa::SiteId site, std::string_view mnemonic) override;
    void acquire(const isa::Region& word) override;

private:
    RunState& run_;
    TaskId task_;
    TaskGraph::Node& node_;
};

}  // namespace aicsim::models
