// Why a run, or the work before it, stopped short of a verdict. Code branches on this, never on a reason's
// words.
#pragma once

#include "isa/vocabulary.hpp"

#include <array>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

namespace aicsim::models {

enum class StopCause : uint8_t {
    Other,
    Unsupported,  // it reached something that aicsim does not model
    Crash,
    NeedsPeer,
    NothingRan,
    PastBudget,  // of an exploration
    InstructionLimit,
    Spin,  // scalar code ran on and on with no instruction
    TimeLimit,
    MemoryLimit,
    HostTrouble,  // a file, folder or process failed us, so another try may do better
    Fatal,        // an orchestration gave up, or broke a rule of its runtime
    Hang,         // see isa::Hang
};

inline constexpr std::array<std::string_view, 13> kStopCauseNames{
    "other", "unsupported", "crash",        "needs-peer",   "nothing-ran", "past-budget", "instruction-limit",
    "spin",  "time-limit",  "memory-limit", "host-trouble", "fatal",       "hang"};

// Ends a run at the current site, or the work before it.
class Stop : public std::runtime_error {
public:
    Stop(StopCause why, const std::string& reason) : std::runtime_error(reason), cause(why) {}

    StopCause cause;
};

inline StopCause cause_of(const std::exception& error, StopCause otherwise) {
    if (dynamic_cast<const isa::Hang*>(&error) != nullptr) return StopCause::Hang;
    const auto* stop = dynamic_cast<const Stop*>(&error);
    return stop != nullptr ? stop->cause : otherwise;
}

}  // namespace aicsim::models
