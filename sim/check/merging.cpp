#include "sim/check/merging.hpp"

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
    std::set<FindingIdentity> known;
    int causes = 0;
    for (const Finding& finding : whole.findings) {
        known.emplace(finding);
        causes = std::max(causes, finding.cause);
    }
    for (Finding& finding : findings) {
        if (finding.cause > 0) finding.cause += causes;
        if (!known.contains(FindingIdentity(finding))) whole.findings.push_back(std::move(finding));
    }
}

}  // namespace aicsim::sim
