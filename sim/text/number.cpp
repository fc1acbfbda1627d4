#include "sim/text/number.hpp"

#include <charconv>
#include <cmath>
#include <memory>

#include "isa/numbers/values.hpp"

namespace aicsim::sim {
namespace {

template <class Value, class... Format>
std::optional<Value> parse_whole(std::string_view text, Format... format) {
    Value value{};
    const char* end = std::to_address(text.end());
    const auto [stop, error] = std::from_chars(std::to_address(text.begin()), end, value, format...);
    return error == std::errc() && stop == end ? std::optional(value) : std::nullopt;
}

}  // namespace

Number Number::of(int64_t value) {
    return {std::to_string(value), static_cast<double>(value), value};
}

std::optional<Number> Number::parse(std::string_view text) {
    if (text == "true" || text == "false") return of(text == "true" ? 1 : 0);
    const bool negative = text.starts_with('-');
    const std::string_view digits = text.substr(negative || text.starts_with('+') ? 1 : 0);
    const bool hexadecimal = digits.starts_with("0x") || digits.starts_with("0X");
    if (const auto size = parse_whole<uint64_t>(digits.substr(hexadecimal ? 2 : 0), hexadecimal ? 16 : 10)) {
        if (!negative) return Number{std::to_string(*size), static_cast<double>(*size), *size};
        if (*size <= uint64_t{1} << 63U) return of(static_cast<int64_t>(0 - *size));
    }
    const auto size = parse_whole<double>(digits);
    if (!size || digits.starts_with('-')) return std::nullopt;
    Number number{std::string(text), negative ? -*size : *size};
    constexpr double kLargestExactInteger = 0x1p53;
    if (*size <= kLargestExactInteger && *size == std::floor(*size)) {
        number.integer = static_cast<int64_t>(number.real);
    }
    return number;
}

bool Number::fits(isa::Type type) const {
    if (isa::is_float(type))
        return !std::isfinite(real) || std::isfinite(isa::decode_float(type, bits(type)));
    if (!integer) return false;
    if (type == isa::Type::Bool) return *integer == 0 || *integer == 1;
    if (type == isa::Type::U64) return real >= 0;
    return (real < 0) == (*integer < 0) && isa::decode_integer(type, bits(type)) == *integer;
}

uint64_t Number::bits(isa::Type type) const {
    if (isa::is_float(type)) return isa::encode_float(type, real);
    return isa::convert_value(type, isa::Type::I64, static_cast<uint64_t>(integer.value_or(0)));
}

}  // namespace aicsim::sim
