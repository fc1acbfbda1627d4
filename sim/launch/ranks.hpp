// The inputs of each device. A rank's buffers follow its window at the same distances as every other's, so a
// kernel may translate a pointer into any of them.
#pragma once

#include <deque>

#include "models/execution/observer.hpp"
#include "sim/launch/binding.hpp"
#include "sim/launch/settings.hpp"

namespace aicsim::sim {

class Ranks : public models::Observer {
public:
    // With no count there is one device, which has no peers. Throws std::runtime_error with the cause.
    Ranks(const Signature& signature, const Inputs& inputs, models::GlobalMemory& gm,
          std::optional<int> count);

    [[nodiscard]] std::deque<Binding>& bindings() { return bindings_; }
    // Each rank's buffer if the path differs by rank, and otherwise the first's.
    void save(size_t slot, const std::string& path, const std::vector<uint64_t>& shape = {});

    [[nodiscard]] models::Interest interest() const override { return {.all_issues = true}; }
    void on_issue(const models::CoreView& core, const isa::Instruction& instruction) override;
    // Those that were polled, or reached from another rank.
    [[nodiscard]] const std::set<size_t>& shared_slots() const { return shared_slots_; }

private:
    models::GlobalMemory& gm_;
    std::deque<Binding> bindings_;
    std::set<size_t> shared_slots_;
};

// The user's arguments, after first values for the scalars that are named for the ranks.
Arguments arguments_for_ranks(const Signature& signature, const Settings& settings);

}  // namespace aicsim::sim
