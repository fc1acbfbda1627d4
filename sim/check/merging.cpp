#include "sim/check/merging.hpp"

#include <map>
#include <set>

#include "sim/finding_lines.hpp"

namespace aicsim::sim {

void add_ground(KernelResult& whole, const KernelResult& part) {
    // Another build of the kernel has other sites.
    std::vector<SourceLine> open;
    std::ranges::set_union(whole.coverage.unreached, part.coverage.unreached, std::back_inserter(open));
    whole.coverage.unreached = std::move(open);
    whole.coverage.add(part.coverage);
    if (!part.explored) return;
    if (!whole.explored) whole.explored.emplace();
    Explored& explored = *whole.explored;
    const Explored& more = *part.explored;
    explored.launches += more.launches;
    std::set<int> blocks(explored.blocks.begin(), explored.blocks.end());
    blocks.insert(more.blocks.begin(), more.blocks.end());
    explored.blocks.assign(blocks.begin(), blocks.end());
    if (more.branches_taken <= explored.branches_taken) return;
    std::tie(explored.branches, explored.branches_taken, explored.one_way) =
        std::tie(more.branches, more.branches_taken, more.one_way);
}

void add_findings(KernelResult& whole, std::vector<Finding> findings) {
    std::map<FindingIdentity, size_t> known;
    int causes = 0;
    for (size_t i = 0; i < whole.findings.size(); ++i) {
        known.emplace(whole.findings[i], i);
        causes = std::max(causes, whole.findings[i].cause);
    }
    for (Finding& finding : findings) {
        if (finding.cause > 0) finding.cause += causes;
        const auto same = known.find(FindingIdentity(finding));
        if (same == known.end()) {
            whole.findings.push_back(std::move(finding));
        } else if (finding.severity < whole.findings[same->second].severity) {
            whole.findings[same->second] = std::move(finding);
        }
    }
}

}  // namespace aicsim::sim
