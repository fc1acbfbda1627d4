// What AICSIM_OPTIONS asks of a program that was built by `aicsim c++`.
#pragma once

#include <optional>

#include "sim/inspection.hpp"
#include "traces/publish.hpp"

namespace aicsim::runtime {

struct Options {
    traces::Publication publication;
    sim::Inspection inspection;
    std::string chip;
    std::string trace;
    std::string dump;
    std::optional<double> timeout;  // of each launch, in seconds
    bool timing = false;            // print every launch, with its time per pipe

    // Both throw std::runtime_error with the cause.
    static Options parse(const std::string& text);
    static Options from_environment();
};

}  // namespace aicsim::runtime
