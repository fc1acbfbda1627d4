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
    // In a loop, two lines race both ways round.
    if (finding.rule == isa::rule::kRace || finding.rule == isa::rule::kCrossCoreRace)
        std::ranges::sort(lines);
    // One line may break these rules in several ways, each with its own remedy.
    const bool has_kinds =
        finding.rule == isa::rule::kInvalidInstruction || finding.rule == isa::rule::kFifoProtocol;
    return {lines, finding.rule + (has_kinds ? finding.message : ""), FindingIdentity(finding)};
}

}  // namespace

std::vector<Finding> FindingLog::take() {
    std::map<Place, Finding> folded;
    for (Finding& finding : findings_) {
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
