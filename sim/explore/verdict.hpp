// What the launches of a kernel add up to.
#pragma once

#include "sim/explore/trials.hpp"

namespace aicsim::sim {

struct Judgement {
    KernelResult result;
    std::vector<const Trial*> witnesses;  // one for each finding
};

// Runs to their ends the launches that the verdict needs, and adds those that simplify or test a finding.
// `settings` are for the commands that reproduce the findings.
Judgement judge_trials(Trials& trials, const Settings& settings);

}  // namespace aicsim::sim
