#include "sim/silence.hpp"

#include <algorithm>
#include <cctype>

namespace aicsim::sim {
namespace {

// Takes `word` and the blanks before it off the front of the text, if it is there.
bool skip(std::string_view& text, std::string_view word) {
    text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
    if (!text.starts_with(word)) return false;
    text.remove_prefix(word.size());
    return true;
}

std::string_view take_rule(std::string_view& text) {
    skip(text, "");
    const auto in_name = [](unsigned char c) { return std::isalnum(c) != 0 || c == '-' || c == '_'; };
    const std::string_view name(text.begin(), std::ranges::find_if_not(text, in_name));
    text.remove_prefix(name.size());
    return name;
}

bool silences(std::string_view line, std::string_view rule) {
    const size_t comment = std::min(line.find("//"), line.find("/*"));
    const size_t marker = line.find("aicsim:", comment);
    if (marker == std::string_view::npos) return false;
    line.remove_prefix(marker);
    if (!skip(line, "aicsim:") || take_rule(line) != "ignore") return false;
    do {
        if (take_rule(line) == rule) return true;
    } while (skip(line, ","));
    return false;
}

}  // namespace

bool is_silenced(const Finding& finding) {
    return std::ranges::any_of(
        finding.locations, [&](const Location& location) { return silences(location.text, finding.rule); });
}

void set_aside_silenced(KernelResult& kernel) {
    for (const Finding& finding : kernel.findings) {
        if (!is_silenced(finding)) continue;
        kernel.silenced.push_back(finding);
        // What follows a deadlock never ran, so the kernel cannot be called clean.
        if (finding.rule == isa::rule::kDeadlock && !kernel.obstacle) {
            kernel.obstacle = Obstacle{.reason = "the run ended at a silenced deadlock"};
        }
    }
    std::erase_if(kernel.findings, is_silenced);
}

}  // namespace aicsim::sim
