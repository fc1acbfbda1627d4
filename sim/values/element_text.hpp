// An element with as many digits as tell it from its neighbours.
#pragma once

#include <fmt/format.h>

#include <cmath>

#include "isa/numbers/values.hpp"

namespace aicsim::sim {

inline std::string element_text(isa::Type type, const std::byte* element) {
    const uint64_t bits = isa::load_element(type, element);
    if (isa::is_signed_integer(type)) return std::to_string(isa::decode_integer(type, bits));
    if (!isa::is_float(type)) return std::to_string(bits);
    const double value = isa::decode_float(type, bits);
    if (std::isnan(value)) return "nan";
    constexpr int kDigitsOfDouble = 17;
    for (int digits = 1;; ++digits) {
        const double rounded = std::strtod(fmt::format("{:.{}g}", value, digits).c_str(), nullptr);
        if (isa::encode_float(type, rounded) == bits || digits == kDigitsOfDouble)
            return fmt::format("{}", rounded);
    }
}

}  // namespace aicsim::sim
