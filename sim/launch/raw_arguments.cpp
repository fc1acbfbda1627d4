#include "sim/launch/raw_arguments.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "isa/numbers/values.hpp"

namespace aicsim::sim {

uint64_t bits_of(const abi::LaunchArgument& argument) {
    uint64_t bits = 0;
    std::memcpy(&bits, argument.value, std::min(argument.bytes, sizeof bits));
    return bits;
}

std::string scalar_text(isa::Type type, uint64_t bits) {
    if (isa::is_signed_integer(type)) return std::to_string(isa::decode_integer(type, bits));
    if (!isa::is_float(type)) return std::to_string(bits);
    const double value = isa::decode_number(type, bits);
    return type == isa::Type::F64 ? fmt::format("{}", value) : fmt::format("{}", static_cast<float>(value));
}

}  // namespace aicsim::sim
