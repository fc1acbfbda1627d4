// What the timing model keeps on each signal.
#pragma once

#include <cstdint>
#include <optional>

namespace aicsim::models {

struct SignalTime {
    std::optional<uint64_t> raised_at;
};

}  // namespace aicsim::models
