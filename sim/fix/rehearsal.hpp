// Launches a kernel again with flags and barriers added, and says what is then wrong.
#pragma once

#include "sim/explore/trials.hpp"
#include "sim/finding_lines.hpp"
#include "sim/fix/additions.hpp"

namespace aicsim::sim {

struct Rehearsed {
    std::map<FindingIdentity, Finding> faults;
    bool is_harmless = true;  // it ends as the trial did, and no finding is new or worse
    uint64_t cycles = 0;
};

class Rehearsal {
public:
    Rehearsal(const Trials& trials, KernelTexts& texts) : trials_(trials), texts_(texts) {}

    Rehearsed run(const Trial& trial, std::span<const Addition> additions, bool timed = false,
                  models::Observer* observer = nullptr);
    [[nodiscard]] Effort effort() const { return effort_; }

private:
    const Trials& trials_;
    KernelTexts& texts_;
    Effort effort_ = 0;
};

}  // namespace aicsim::sim
