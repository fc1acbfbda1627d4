#include "sim/values/reordering.hpp"

#include <fmt/format.h>

#include "sim/text/words.hpp"

namespace aicsim::sim {
namespace {

// With all instructions deferred, a longer wait costs more. It is still twice the deepest queue.
constexpr size_t kDeferredOfAll = 128;
constexpr size_t kDeferredBehindTwoLines = 256;

}  // namespace

Reordering::Name::Name(const std::string& text) {
    constexpr std::string_view kLines = "lines:";
    const size_t comma = text.find(',');
    if (text.starts_with(kLines) && comma != std::string::npos) {
        const auto one = whole_number<int>(text.substr(kLines.size(), comma - kLines.size()));
        const auto other = whole_number<int>(text.substr(comma + 1));
        if (one && other) lines = std::minmax({*one, *other});
    }
    seed = whole_number<uint64_t>(text);
    if (text != "worst" && !seed && !lines)
        throw std::runtime_error(
            fmt::format("`{}` is no schedule; give worst, a whole number as a seed, or lines:A,B", text));
}

void Reordering::check_name(const std::string& name) {
    static_cast<void>(Name(name));
}

std::string Reordering::name_for(int line, int other_line) {
    return fmt::format("lines:{},{}", std::min(line, other_line), std::max(line, other_line));
}

Reordering::Reordering(const std::string& name, SourceMap& sources)
    : name_(name), sources_(sources), random_(name_.seed.value_or(0)) {}

size_t Reordering::most_deferred() const {
    return name_.lines ? kDeferredBehindTwoLines : kDeferredOfAll;
}

int Reordering::line_of(const Mention& instruction) {
    const auto [known, is_new] = lines_.try_emplace(instruction.site);
    if (is_new) known->second = sources_.locate(instruction.site, instruction.mnemonic).line;
    return known->second;
}

bool Reordering::defers(const models::Step& step) {
    if (!name_.lines) return true;
    const int line = line_of(step.instruction);
    return line == name_.lines->first || line == name_.lines->second;
}

bool Reordering::lets_pass(isa::SiteId earlier, const models::Step& later, Licence licence,
                           bool is_against_issue) {
    if (licence == Licence::AgainstTheRule &&
        !reported_.contains(std::minmax(earlier, later.instruction.site)))
        return false;
    bool passes = !is_against_issue;
    if (name_.lines) {
        const auto known = lines_.find(earlier);
        passes =
            known != lines_.end() && std::minmax({known->second, line_of(later.instruction)}) == *name_.lines;
    } else if (name_.seed) {
        // One toss for a step, however many it could pass.
        auto& [actor, order, choice] = latest_choice_;
        if (std::tie(actor, order) != std::tie(later.core.actor, later.order))
            latest_choice_ = {later.core.actor, later.order, random_() % 2 == 0};
        passes = choice;
    }
    has_reordered_ |= passes;
    return passes;
}

void Reordering::on_race(const Touch& first, const Touch& second, Severity severity) {
    if (severity == Severity::Error || name_.lines)
        reported_.insert(std::minmax(first.access.instruction.site, second.access.instruction.site));
}

}  // namespace aicsim::sim
