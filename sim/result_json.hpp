// Results as JSON, without loss. The same text is the user's report, a cache entry and a worker's answer.
#pragma once

#include <string>
#include <string_view>

#include "sim/result.hpp"

namespace aicsim::sim {

inline constexpr int kReportSchema = 1;

// Always valid UTF-8: a byte that is not travels as one of the private-use characters U+F780 to U+F7FF.
std::string to_json(const Report& report);

// Both throw std::runtime_error that names the cause and its place.
Report report_from_json(std::string_view text);
Report read_report(const std::string& path);

}  // namespace aicsim::sim
