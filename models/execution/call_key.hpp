// Everything that a lowering is given, but for a tensor's address.
#pragma once

#include <boost/container/small_vector.hpp>
#include <span>

#include "isa/vocabulary.hpp"

namespace aicsim::models {

struct CallKey {
    using Words = boost::container::small_vector<uint64_t, 20>;

    const char* name;
    std::span<const abi::Operand> operands;
    isa::SiteId site;

    // False if an operand leads to memory of the kernel's, or if there are several tensors.
    [[nodiscard]] bool is_complete() const;
    // Its place among the operands, or -1.
    [[nodiscard]] int tensor() const;
    [[nodiscard]] uint64_t hash() const;

    // Of a complete key.
    [[nodiscard]] Words words() const;
    [[nodiscard]] bool matches(const Words& words) const;
};

}  // namespace aicsim::models
