// Counts what a launch does, in a unit that is the same on every host, and stops it past a limit.
#pragma once

#include <unordered_map>

#include "models/execution/observer.hpp"

namespace aicsim::sim {

// Roughly a nanosecond of simulating.
using Effort = uint64_t;

inline constexpr Effort kUnlimited = UINT64_MAX;
inline constexpr const char* kPastBudget = "the launch ran past its budget";

class Meter : public models::Observer {
public:
    struct Visits {
        std::string_view mnemonic;
        uint64_t count = 0;
        bool is_indexed = false;  // data chooses the bytes that it touches
    };

    explicit Meter(Effort limit) : limit_(limit) {}

    void on_issue(const models::CoreView& core, const isa::Instruction& instruction) override;

    [[nodiscard]] Effort effort() const { return effort_; }
    // An instruction with an empty shape does nothing, so it is no visit.
    [[nodiscard]] const std::unordered_map<isa::SiteId, Visits>& visits() const { return visits_; }

private:
    Effort limit_;
    Effort effort_ = 0;
    std::unordered_map<isa::SiteId, Visits> visits_;
};

}  // namespace aicsim::sim
