#include "sim/ascend_c/protocols.hpp"

#include <algorithm>

#include "sim/text/tokens.hpp"

namespace aicsim::sim {
namespace {

// Matmul's clients and their server talk through the library's code in these places.
bool is_mailbox_code(const SourceLine& line) {
    return line.file.find("/kfc/") != std::string::npos || line.file.ends_with("/matmul_client.h");
}

bool passes_a_message(const Location& place) {
    return !place.api_call.empty() &&
           ((!place.library.empty() && is_mailbox_code(place.library.back())) ||
            is_one_of(place.api_call, {"IBSet", "IBWait", "SyncAll", "WaitPreBlock", "NotifyNextBlock",
                                       "InitDetermineComputeWorkspace", "clearWorkspace"}));
}

bool is_protocol(const Finding& finding) {
    // A message is read while it may be written, and has fields that its kind does not use.
    if (is_one_of(finding.rule,
                  {isa::rule::kCrossCoreRace, isa::rule::kStaleCache, isa::rule::kUninitializedRead}))
        return std::ranges::all_of(finding.locations, passes_a_message);
    // The server's reply raises a flag on both vector cores, and only the one that asked waits.
    const Location& set = finding.locations.front();
    return finding.rule == isa::rule::kEventLeak && !set.api_call.empty() && !finding.missing_order &&
           std::ranges::any_of(set.library, is_mailbox_code);
}

}  // namespace

void account_for_library_protocols(std::vector<Finding>& findings) {
    std::erase_if(findings,
                  [](const Finding& finding) { return !finding.locations.empty() && is_protocol(finding); });
    const auto fills_gm = [](const Location& place) { return place.api_call == "InitOutput"; };
    for (Finding& finding : findings) {
        if (finding.rule != isa::rule::kRace || !std::ranges::all_of(finding.locations, fills_gm)) continue;
        finding.severity = Severity::Warning;
        finding.relied_on =
            "two calls of InitOutput share their scratch, which is harmless if they fill in one value";
    }
}

}  // namespace aicsim::sim
