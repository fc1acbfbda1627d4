// Invents calls of an operator that its own tiling function accepts.
#pragma once

#include "sim/operators/wishes.hpp"

namespace aicsim::sim {

struct ShapeSearch {
    const std::string& type;
    const ascend_c::Definition& definition;
    const Wishes& wishes;
    const std::vector<std::string>& texts;  // that its host code compares with, for attributes

    // Up to `most`, over its types and over sizes. If none is accepted, the answer has one call with only
    // types, and the refusal. Throws std::runtime_error if the wishes cannot be met.
    [[nodiscard]] HostAnswer run(size_t most) const;
};

}  // namespace aicsim::sim
