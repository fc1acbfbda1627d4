#include "traces/text/folding.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "sim/finding_lines.hpp"
#include "traces/text/diagnostic.hpp"

namespace aicsim::traces {
namespace {

using Remarks = std::vector<std::string>;

constexpr size_t kMostRemarks = 4;

void add_remark(Remarks& remarks, std::string remark) {
    if (std::ranges::count(remarks, remark) == 0) remarks.push_back(std::move(remark));
}

std::string listed(const Remarks& remarks, std::string_view separator) {
    const auto shown = std::span(remarks).first(std::min(remarks.size(), kMostRemarks));
    const std::string text = fmt::format("{}", fmt::join(shown, separator));
    return remarks.size() > shown.size() ? fmt::format("{} and {} more", text, remarks.size() - shown.size())
                                         : text;
}

// What one diagnostic stands for besides its own finding.
struct Fold {
    const sim::Finding* finding;
    const sim::KernelResult* kernel;
    Remarks variants, cured, likewise, entries;

    [[nodiscard]] std::string place_of(const sim::SourceLine& line) const {
        const bool is_near = !finding->locations.empty() && line.file == finding->locations.front().file;
        return is_near ? std::to_string(line.line) : fmt::format("{}:{}", line.file, line.line);
    }

    // The same lines, by the callers and the flag in which it differs.
    void add_variant(const sim::Finding& other) {
        const sim::FindingIdentity own(*finding), identity(other);
        Remarks calls;
        for (size_t i = 0; i < identity.chains.size(); ++i) {
            const auto differing = std::ranges::mismatch(identity.chains[i], own.chains[i]).in1;
            if (differing != identity.chains[i].end()) add_remark(calls, place_of(*differing));
        }
        std::string text = other.flag != finding->flag ? "for " + other.flag : "";
        if (!calls.empty()) {
            text += fmt::format("{}by the call{} at {}", text.empty() ? "" : " ", calls.size() > 1 ? "s" : "",
                                fmt::join(calls, " and "));
        }
        if (!text.empty()) add_remark(variants, text);
    }

    void add_other_lines(const sim::Finding& other) {
        std::vector<sim::SourceLine> differing = sim::identifying_lines(other);
        const std::vector<sim::SourceLine> own = sim::identifying_lines(*finding);
        const auto is_own = [&](const sim::SourceLine& line) { return std::ranges::count(own, line) > 0; };
        if (other.rule == finding->rule && !std::ranges::all_of(differing, is_own))
            std::erase_if(differing, is_own);
        Remarks lines;
        for (const sim::SourceLine& line : differing) add_remark(lines, place_of(line));
        const std::string place =
            fmt::format("line{} {}", lines.size() > 1 ? "s" : "", fmt::join(lines, " and "));
        add_remark(other.cause != 0 ? cured : likewise,
                   other.rule == finding->rule ? place : other.rule + " at " + place);
    }

    [[nodiscard]] Diagnostic diagnostic() const {
        Diagnostic folded{*finding, kernel};
        Remarks& notes = folded.finding.notes;
        Remarks also;
        if (!variants.empty()) also.push_back("also " + listed(variants, "; "));
        if (!entries.empty()) also.push_back("also in " + listed(entries, ", "));
        if (!also.empty()) notes.push_back(fmt::format("{}", fmt::join(also, "; ")));
        if (!cured.empty()) notes.push_back("the same change cures " + listed(cured, "; "));
        if (!likewise.empty()) notes.push_back("those inputs also show " + listed(likewise, "; "));
        return folded;
    }
};

class Folder {
public:
    void add(const sim::KernelResult& kernel) {
        std::map<Cause, size_t> by_cause;
        std::map<sim::FindingIdentity, int> kinds;
        for (const sim::Finding* finding : printed_findings(kernel)) {
            // One call may break a rule in several ways, which a kernel lists in the same order for each
            // entry.
            const Key key{finding->severity, finding->rule, sim::identifying_lines(*finding),
                          finding->locations.empty() ? static_cast<int>(by_key_.size())
                                                     : kinds[sim::FindingIdentity(*finding)]++};
            const auto cause = by_cause.find(cause_of(*finding));
            const auto [place, is_new] =
                by_key_.try_emplace(key, cause != by_cause.end() ? cause->second : folds_.size());
            const size_t number = place->second;
            if (cause_of(*finding) != Cause()) by_cause.try_emplace(cause_of(*finding), number);
            if (number == folds_.size()) {
                folds_.push_back({finding, &kernel});
                continue;
            }
            Fold& fold = folds_[number];
            if (fold.kernel != &kernel) {
                add_remark(fold.entries, fmt::format("`{}`", kernel.entry));
            } else if (fold.finding->rule == finding->rule &&
                       sim::identifying_lines(*fold.finding) == std::get<2>(key)) {
                fold.add_variant(*finding);
            } else if (is_new) {
                fold.add_other_lines(*finding);
            }
        }
    }

    [[nodiscard]] const std::vector<Fold>& folds() const { return folds_; }

private:
    using Key = std::tuple<sim::Severity, std::string, std::vector<sim::SourceLine>, int>;

    // The change that cures it, or for a warning the inputs that show it.
    using Cause = std::pair<int, std::vector<std::string>>;

    static Cause cause_of(const sim::Finding& finding) {
        if (finding.cause != 0) return {finding.cause, {}};
        const bool shares_launch = finding.severity == sim::Severity::Warning &&
                                   finding.doubtful_args.empty() && finding.relied_on.empty() &&
                                   !finding.command.empty();
        return {0, shares_launch ? std::vector{finding.rule, finding.command} : finding.doubtful_args};
    }

    std::map<Key, size_t> by_key_;
    std::vector<Fold> folds_;
};

bool is_slight_advice(const Diagnostic& one) {
    constexpr int64_t kHalvesOfAPercent = 200;
    return one.finding.cycles_saved && one.kernel->timing && !one.finding.locations.empty() &&
           kHalvesOfAPercent * *one.finding.cycles_saved < static_cast<int64_t>(one.kernel->timing->cycles);
}

// Each is still named with its remedy, since a later step of the advice may rest on it.
void fold_slight_advice(std::vector<Diagnostic>& diagnostics) {
    const auto slight = std::ranges::stable_partition(diagnostics, std::not_fn(is_slight_advice));
    if (slight.empty()) return;
    Diagnostic folded{{.rule = slight.front().finding.rule, .severity = sim::Severity::Note},
                      slight.front().kernel};
    int64_t saved = 0;
    for (const Diagnostic& one : slight) {
        saved += *one.finding.cycles_saved;
        std::vector<int> lines;
        lines.reserve(one.finding.locations.size());
        for (const sim::Location& location : one.finding.locations) lines.push_back(location.line);
        folded.finding.notes.push_back(fmt::format("{}:{}: {}", one.finding.locations.front().file,
                                                   fmt::join(lines, ","), one.finding.fix));
    }
    folded.finding.message =
        fmt::format("{} of the advice {} under 0.5%, {} cycles in all",
                    slight.size() == 1 ? "one step" : fmt::format("{} steps", slight.size()),
                    slight.size() == 1 ? "saves" : "each save", saved);
    diagnostics.erase(slight.begin(), slight.end());
    diagnostics.push_back(std::move(folded));
}

}  // namespace

std::vector<Diagnostic> fold_findings(std::span<const sim::KernelResult> kernels) {
    Folder folder;
    for (const sim::KernelResult& kernel : kernels) folder.add(kernel);
    std::vector<Diagnostic> diagnostics;
    diagnostics.reserve(folder.folds().size());
    for (const Fold& fold : folder.folds()) diagnostics.push_back(fold.diagnostic());
    fold_slight_advice(diagnostics);
    return diagnostics;
}

}  // namespace aicsim::traces
