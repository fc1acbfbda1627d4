// The counts that close a text report.
#pragma once

#include <span>

#include "sim/result.hpp"
#include "traces/text/page.hpp"

namespace aicsim::traces {

Ink ink_of(sim::Verdict verdict);

// "2 errors, 1 warning, 3 silenced", or "no findings".
std::string finding_counts(std::span<const sim::KernelResult> kernels);

// "38 of 40 instruction sites reached (95%)"
std::string coverage_counts(std::span<const sim::KernelResult> kernels);

// "add.cpp:12,14; util.hpp:7", with at most `most` of the sorted lines.
std::string line_list(std::span<const sim::SourceLine> lines, size_t most);

// Points to `aicsim explain` for the rules that were shown.
void put_explain_hint(Page& page, std::span<const sim::KernelResult> kernels);

}  // namespace aicsim::traces
