// A number as a user types it.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "isa/vocabulary.hpp"

namespace aicsim::sim {

struct Number {
    std::string text;
    double real = 0;
    std::optional<int64_t> integer;  // past the range of int64 it holds the bits of a uint64

    static Number of(int64_t value);
    // Decimal or hexadecimal integers, decimal fractions, inf, nan, true and false.
    static std::optional<Number> parse(std::string_view text);

    // Whether the type holds it, up to the rounding of a float.
    [[nodiscard]] bool fits(isa::Type type) const;
    [[nodiscard]] uint64_t bits(isa::Type type) const;

    bool operator==(const Number& other) const { return text == other.text; }
};

}  // namespace aicsim::sim
