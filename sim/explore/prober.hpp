// Probes: runs of a kernel's scalar code alone, which show where some inputs lead at a small part of the cost
// of a launch. They choose launches, and are never evidence themselves.
#pragma once

#include <deque>

#include "sim/explore/meter.hpp"
#include "sim/explore/space.hpp"
#include "sim/launch/call_hasher.hpp"
#include "sim/launch/kernel.hpp"

namespace aicsim::sim {

struct Probe {
    Choice choice;
    DecisionLog decisions;
    CallSummary calls;
    std::vector<InputKey> knobs;
    bool has_ended = false;
    bool was_cut_short = false;
    uint64_t event_limit = 0;
};

class Prober {
public:
    static constexpr uint64_t kMostEvents = 400'000;

    // The space learns the types of its buffers.
    Prober(const Kernel& kernel, Space& space) : kernel_(kernel), space_(space) {}

    // Answers from memory if it can.
    const Probe& run(const Choice& choice, uint64_t event_limit = kMostEvents);
    [[nodiscard]] const Probe* find(const Choice& choice) const;
    [[nodiscard]] Effort effort() const { return effort_; }

    // For a kernel that branches on what its instructions compute: from now on probes run those too.
    void run_instructions_too(bool with_values);
    [[nodiscard]] bool is_dry() const { return is_dry_; }

private:
    const Kernel& kernel_;
    Space& space_;
    std::deque<Probe> probes_;
    std::map<Choice, const Probe*> index_;
    Effort effort_ = 0;
    bool is_dry_ = true;
    bool needs_values_ = false;
};

}  // namespace aicsim::sim
