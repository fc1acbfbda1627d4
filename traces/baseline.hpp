// Telling the findings that an earlier report had from new ones.
#pragma once

#include <map>
#include <set>
#include <string>

#include "sim/result.hpp"

namespace aicsim::traces {

// The path in normal form, relative to the working folder if it lies below it.
std::string portable_path(const std::string& path);

// Identifies a finding by its kernel, its rule and the code that it cites. Line numbers, blanks and comments
// play no part, so it survives edits elsewhere in the file.
std::string fingerprint(const sim::KernelResult& kernel, const sim::Finding& finding);

class Baseline {
public:
    explicit Baseline(sim::Report report);
    Baseline(const Baseline&) = delete;
    Baseline& operator=(const Baseline&) = delete;

    // Sets `in_baseline` on findings and obstacles. Each finding of the baseline accepts only one, and none
    // that has become more severe. An accepted deadlock leaves the kernel incomplete.
    void apply_to(sim::KernelResult& kernel);

private:
    using Findings = std::vector<const sim::Finding*>;

    bool take_match(const Findings& earlier, const sim::Finding& finding, bool same_lines);

    const sim::Report report_;
    std::map<std::string, Findings> findings_;
    // From reports in which a finding stood for all the callers and flags of its lines.
    std::map<std::string, Findings> findings_by_lines_;
    // For generated code, whose folder and locals have other names each time.
    std::map<std::string, Findings> findings_regenerated_;
    std::set<const sim::Finding*> taken_;
    std::set<std::string> unjudged_;
};

}  // namespace aicsim::traces
