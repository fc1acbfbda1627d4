// What each rule means, for `aicsim explain`, the manual and SARIF.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "isa/rule.hpp"

namespace aicsim::traces {

struct RuleEntry {
    std::string_view name;
    isa::Severity severity;  // the usual one
    std::string_view summary;
    std::string_view meaning;
    // A diff: a line that begins with '-' is in the faulty kernel only, one with '+' in the fixed one only.
    std::string_view example;
    std::string_view fix;
};

// What a device or its host reports.
struct DeviceCode {
    std::string_view code;  // hexadecimal with 0x, or decimal
    std::string_view origin;
    std::string_view meaning;
    std::vector<std::string_view> rules;
};

// What the names in the examples stand for.
inline constexpr std::string_view kExampleSetting =
    "In the examples, `a`, `b` and `c` are 8 x 64 float tiles at separate places in UB, `in` and `out` are "
    "pointers to GM, `src` and `dst` are tensors over them, and `n` is 0.";

std::span<const RuleEntry> rule_catalogue();
const RuleEntry* find_rule(std::string_view name);
std::span<const DeviceCode> device_codes();

}  // namespace aicsim::traces
