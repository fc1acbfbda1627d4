#include "sim/analysis/flag_wrappers.hpp"

#include <algorithm>

namespace aicsim::sim {

void FlagWrappers::add(const Location& flag, Pipes pipes) {
    served_[flag].insert(pipes);
    for (const SourceLine& caller : flag.callers) served_[caller].insert(pipes);
}

bool FlagWrappers::is_wrapper(const SourceLine& line) const {
    const auto served = served_.find(line);
    return served != served_.end() && served->second.size() > 1;
}

std::optional<SourceLine> FlagWrappers::caller_of(const Location& flag) const {
    if (!is_wrapper(flag)) return std::nullopt;
    const auto caller =
        std::ranges::find_if(flag.callers, [&](const SourceLine& line) { return !is_wrapper(line); });
    return caller == flag.callers.end() ? std::nullopt : std::optional(*caller);
}

}  // namespace aicsim::sim
