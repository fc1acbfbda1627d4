#include "sim/fix/verification.hpp"

#include <algorithm>
#include <list>
#include <map>
#include <utility>

#include "sim/compile/files.hpp"
#include "sim/finding_lines.hpp"
#include "sim/fix/insertions.hpp"

namespace aicsim::sim {
namespace {

// Of one entry, by the lines of the file as it was.
using EntryFault = std::pair<std::string, FindingIdentity>;

std::map<EntryFault, Finding> faults_of(const std::vector<KernelResult>& entries,
                                        const Insertions& insertions) {
    std::map<EntryFault, Finding> faults;
    for (const KernelResult& entry : entries) {
        for (Finding finding : entry.findings) {
            for (Location& location : finding.locations) move_to_original(location, insertions);
            faults.try_emplace({entry.entry, FindingIdentity(finding)}, finding);
        }
    }
    return faults;
}

// The instances of a template may each have chosen another id for one flag.
bool differ_at_most_in_ids(const Insertions& a, const Insertions& b) {
    const auto without_ids = [](Insertion edit) {
        constexpr std::string_view kId = "EVENT_ID";
        for (size_t at = 0; (at = edit.text.find(kId, at)) != std::string::npos;)
            edit.text.erase(at, kId.size() + 1);
        return edit;
    };
    return std::ranges::equal(a, b, {}, without_ids, without_ids);
}

// Gives alike proposals the edits of the first.
Insertions merged_proposals(std::vector<KernelResult>& entries) {
    std::vector<const Finding*> distinct;
    Insertions all;
    for (KernelResult& entry : entries) {
        const auto of_earlier_entries = std::ssize(distinct);
        for (Finding& finding : entry.findings) {
            if (finding.edits.empty()) continue;
            const auto is_same = [&](const Finding* other) { return other->edits == finding.edits; };
            if (std::ranges::any_of(distinct, is_same)) continue;
            const auto alike = std::find_if(distinct.begin(), distinct.begin() + of_earlier_entries,
                                            [&](const Finding* other) {
                                                return finding.rule != isa::rule::kEventLeak &&
                                                       differ_at_most_in_ids(other->edits, finding.edits);
                                            });
            if (alike != distinct.begin() + of_earlier_entries) {
                finding.edits = (*alike)->edits;
                finding.proposal = (*alike)->proposal;
                continue;
            }
            distinct.push_back(&finding);
            all.insert(all.end(), finding.edits.begin(), finding.edits.end());
        }
    }
    return all;
}

std::vector<KernelResult> check_patched(Settings settings, const std::vector<KernelResult>& entries,
                                        const Insertions& insertions, const Recheck& recheck) {
    settings.repairs = Repairs::None;
    settings.advise = false;
    // The search may take another way through a patched kernel, and miss a fault that is still there.
    for (const KernelResult& entry : entries) {
        for (const Finding& finding : entry.findings)
            settings.witnesses.push_back({entry.entry, finding.args, finding.blocks});
    }
    std::list<FileSubstitute> patched;
    for (const std::string& file : {settings.file, settings.partner}) {
        if (!file.empty())
            patched.emplace_back(file, with_insertions(file, read_file(file).value_or(""), insertions));
    }
    return recheck(settings);
}

bool is_judged_as_far(const KernelResult& before, const KernelResult& after) {
    return before.entry == after.entry && (before.obstacle || !after.obstacle);
}

}  // namespace

void verify_fixes(const Settings& settings, std::vector<KernelResult>& entries, const Recheck& recheck) {
    const Insertions insertions = merged_proposals(entries);
    if (insertions.empty()) return;
    const std::vector<KernelResult> patched = check_patched(settings, entries, insertions, recheck);
    const std::map<EntryFault, Finding> before = faults_of(entries, {});
    const std::map<EntryFault, Finding> after = faults_of(patched, insertions);
    // Other probes lead to other doubtful inputs, whose warnings are not the fix's doing.
    const auto is_no_harm = [&](const auto& fault) {
        const auto known = before.find(fault.first);
        const bool is_of_order = fault.second.missing_order || fault.second.rule == isa::rule::kDeadlock;
        return (known != before.end() && known->second.severity <= fault.second.severity) ||
               (!fault.second.doubtful_args.empty() && !is_of_order);
    };
    const bool is_safe =
        std::ranges::equal(entries, patched, is_judged_as_far) && std::ranges::all_of(after, is_no_harm);
    for (KernelResult& entry : entries) {
        for (Finding& finding : entry.findings) {
            const std::string proposal = std::exchange(finding.proposal, {});
            if (!is_safe || after.contains({entry.entry, FindingIdentity(finding)})) finding.edits.clear();
            if (!finding.edits.empty())
                finding.fix = proposal + " (verified on the patched kernel; --fix applies it)";
        }
    }
}

}  // namespace aicsim::sim
