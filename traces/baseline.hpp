// Telling the findings that an earlier report had from new ones.
#pragma once

#include <string>

#include "sim/result.hpp"

namespace aicsim::traces {

// The path in normal form, relative to the working folder if it lies below it.
std::string portable_path(const std::string& path);

// Identifies a finding by its kernel, its rule and the code that it cites. Line numbers, blanks and comments
// play no part, so it survives edits elsewhere in the file.
std::string fingerprint(const sim::KernelResult& kernel, const sim::Finding& finding);

// Sets `in_baseline` on findings and obstacles. Each finding of the baseline accepts only one, and none that
// has become more severe.
void apply_baseline(sim::Report& report, const sim::Report& baseline);

}  // namespace aicsim::traces
