#include "sim/silence.hpp"

#include <algorithm>
#include <cctype>

#include "sim/text/tokens.hpp"
#include "sim/text/words.hpp"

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

std::optional<isa::Pipe> pipe_named(std::string_view word) {
    if (word.starts_with("PIPE_")) word.remove_prefix(word.find('_') + 1);
    for (size_t i = 0; i < isa::kPipeCount; ++i) {
        if (word == isa::name(static_cast<isa::Pipe>(i))) return static_cast<isa::Pipe>(i);
    }
    return std::nullopt;
}

// A comment that names pairs of pipes, as in "V after V" or "MTE2 to V", is about those alone, in either
// order.
bool is_about_pipes(std::string remark, const std::vector<isa::Pipe>& pipes) {
    replace_all(remark, "->", " to ");
    const Words words = split(remark, " \t,.:;()[]*/-");
    bool names_any = false;
    for (size_t i = 0; i + 2 < words.size(); ++i) {
        const auto one = pipe_named(words[i]), other = pipe_named(words[i + 2]);
        if (!one || !other || !is_one_of(words[i + 1], {"after", "before", "to"})) continue;
        if (std::ranges::is_permutation(pipes, std::array{*one, *other})) return true;
        names_any = true;
    }
    return !names_any || pipes.empty();
}

bool silences(std::string_view line, const Finding& finding) {
    const size_t comment = std::min(line.find("//"), line.find("/*"));
    const size_t marker = line.find("aicsim:", comment);
    if (marker == std::string_view::npos) return false;
    line.remove_prefix(marker);
    if (!skip(line, "aicsim:") || take_rule(line) != "ignore") return false;
    bool names_rule = take_rule(line) == finding.rule;
    const std::string_view remark = line;
    while (skip(line, ",")) names_rule |= take_rule(line) == finding.rule;
    return names_rule && is_about_pipes(std::string(remark), finding.pipes);
}

}  // namespace

bool is_silenced(const Finding& finding) {
    return std::ranges::any_of(finding.locations,
                               [&](const Location& location) { return silences(location.text, finding); });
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
