#include "sim/checkers/finding_log.hpp"

#include <algorithm>

#include "sim/finding_lines.hpp"

namespace aicsim::sim {
namespace {

// Findings are listed in this order.
using Place = std::tuple<std::vector<SourceLine>, std::string, FindingIdentity>;

Place place_of(const Finding& finding) {
    const std::span<const Location> leading = leading_locations(finding);
    std::vector<SourceLine> lines(leading.begin(), leading.end());
    if (finding.traits().is_symmetric) std::ranges::sort(lines);
    return {lines, finding.rule + (finding.traits().has_kinds ? finding.message : ""),
            FindingIdentity(finding)};
}

}  // namespace

void FindingLog::withdraw(const Key& key) {
    const auto known = by_key_.find(key);
    if (known != by_key_.end() && known->second != nullptr) known->second->count = 0;
}

std::vector<Finding> FindingLog::take() {
    std::map<Place, Finding> folded;
    for (Finding& finding : findings_) {
        if (finding.count == 0) continue;
        const auto [kept, is_new] = folded.try_emplace(place_of(finding));
        if (is_new || finding.severity < kept->second.severity) {
            kept->second = std::move(finding);
        } else if (finding.severity == kept->second.severity) {
            kept->second.count += finding.count;
            kept->second.depends_on_data &= finding.depends_on_data;
        }
    }
    by_key_.clear();
    findings_.clear();

    std::vector<Finding> sorted;
    sorted.reserve(folded.size());
    for (auto& [place, finding] : folded) sorted.push_back(std::move(finding));
    std::ranges::stable_sort(sorted, {}, &Finding::severity);
    return sorted;
}

}  // namespace aicsim::sim
