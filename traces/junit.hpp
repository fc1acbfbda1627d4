// JUnit XML, for the test view of a CI system.
#pragma once

#include <string>

#include "sim/result.hpp"

namespace aicsim::traces {

// A kernel is a test case: a failure if it has a new error; if it could not be judged, an error, or skipped
// where that is accepted.
std::string to_junit(const sim::Report& report, bool allow_incomplete);

}  // namespace aicsim::traces
