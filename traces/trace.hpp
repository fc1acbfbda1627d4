// A Perfetto trace, written while the kernel runs.
#pragma once

#include <memory>
#include <string>

#include "models/timing/timing.hpp"
#include "sim/source_map.hpp"

namespace aicsim::traces {

class Trace : public models::Timeline {
public:
    // Marks the findings and completes the file. Throws std::runtime_error if it could not be written.
    virtual void finish(const sim::KernelResult& result) = 0;
};

// The name's ending selects the format. Throws std::runtime_error with the cause.
std::unique_ptr<Trace> open_trace(const std::string& path, sim::SourceMap& sources, double clock_mhz);

}  // namespace aicsim::traces
