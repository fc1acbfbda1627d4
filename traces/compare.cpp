#include "traces/compare.hpp"

#include <algorithm>
#include <filesystem>
#include <map>

#include "traces/text/diagnostic.hpp"
#include "traces/text/page.hpp"

namespace aicsim::traces {
namespace {

using sim::KernelResult;

struct Pair {
    const KernelResult* before = nullptr;
    const KernelResult* after = nullptr;
};

// How many parts the paths share at their ends, since reports may come from checkouts in different folders.
size_t likeness(const KernelResult& a, const KernelResult& b) {
    const bool other_entry = a.entry != b.entry && !a.entry.empty() && !b.entry.empty();
    if (other_entry || a.arch != b.arch) return 0;
    if (a.file == b.file) return SIZE_MAX;
    const std::string first = '/' + a.file;
    const std::string second = '/' + b.file;
    const auto end = std::mismatch(first.rbegin(), first.rend(), second.rbegin(), second.rend()).first;
    return static_cast<size_t>(std::count(first.rbegin(), end, '/'));
}

std::vector<Pair> pair_up(const std::vector<KernelResult>& before, const std::vector<KernelResult>& after) {
    if (before.size() == 1 && after.size() == 1) return {{before.data(), after.data()}};
    std::vector<std::tuple<size_t, size_t, size_t>> matches;
    for (size_t i = 0; i < before.size(); ++i) {
        for (size_t j = 0; j < after.size(); ++j) {
            if (const size_t score = likeness(before[i], after[j]))
                matches.emplace_back(SIZE_MAX - score, i, j);
        }
    }
    std::ranges::sort(matches);
    std::vector<Pair> pairs;
    pairs.reserve(after.size());
    for (const KernelResult& kernel : after) pairs.push_back({nullptr, &kernel});
    std::vector<bool> taken(before.size());
    for (const auto& [unlikeness, i, j] : matches) {
        if (taken[i] || pairs[j].before != nullptr) continue;
        taken[i] = true;
        pairs[j].before = &before[i];
    }
    for (size_t i = 0; i < before.size(); ++i) {
        if (!taken[i]) pairs.push_back({&before[i], nullptr});
    }
    return pairs;
}

// Empty if the kernel has the time of a whole launch.
std::string why_untimed(const KernelResult& kernel) {
    if (kernel.obstacle) return kernel.obstacle->reason;
    const bool hangs = std::ranges::any_of(kernel.findings, [](const sim::Finding& finding) {
        return finding.rule == isa::rule::kDeadlock && finding.severity == sim::Severity::Error;
    });
    if (hangs) return "it deadlocks";
    return kernel.timing && kernel.timing->cycles > 0 ? "" : "it has no timing";
}

// The busiest core of each kind, for each pipe.
using PipeCycles = std::map<std::pair<std::string, isa::Pipe>, std::array<uint64_t, 2>>;

void add_pipes(PipeCycles& pipes, const models::Timing& timing, size_t side) {
    for (const models::CoreTime& core : timing.cores) {
        const std::string kind = core.name.substr(0, core.name.find_first_of("0123456789"));
        for (size_t i = 0; i < core.pipes.size(); ++i) {
            if (core.pipes[i].busy == 0) continue;
            uint64_t& most = pipes[{kind, static_cast<isa::Pipe>(i)}][side];
            most = std::max(most, core.pipes[i].busy);
        }
    }
}

class Comparer {
public:
    Comparer(std::optional<double> limit, TextStyle style) : limit_(limit), page_(style) {}

    void add(const Pair& pair) {
        page_.separate();
        page_.put(Ink::Bold, title_of(pair.after != nullptr ? *pair.after : *pair.before)).end_line();
        if (pair.before == nullptr) return remark("only in the new report");
        if (pair.after == nullptr) return remark("only in the old report");
        if (const std::string why = why_untimed(*pair.before); !why.empty())
            return remark("no old time: " + why);
        if (const std::string why = why_untimed(*pair.after); !why.empty()) {
            ++lost_;
            return remark("no new time: " + why);
        }
        if (pair.before->timing && pair.after->timing) add_times(*pair.before->timing, *pair.after->timing);
        if (pair.before->chip != pair.after->chip) {
            remark(fmt::format("the chips differ: {} and {}", pair.before->chip, pair.after->chip));
        }
        if (pair.before->blocks != pair.after->blocks || pair.before->args != pair.after->args) {
            remark("the launches differ in their blocks or arguments");
        }
    }

    Comparison finish() {
        page_.separate();
        page_.format("{} compared: {} faster, {} slower", counted(compared_, "kernel"), faster_, slower_);
        if (limit_) page_.format(", {} past the limit of {}%", too_slow_, *limit_);
        if (lost_ > 0) page_.format("; {} can no longer be timed", lost_);
        page_.end_line();
        const bool unjudged = compared_ == 0 || (limit_ && lost_ > 0);
        return {page_.take(), too_slow_ > 0 ? 1 : unjudged ? 2 : 0};
    }

private:
    void remark(const std::string& text) { page_.put("  ").put(Ink::Yellow, text).end_line(); }

    void put_row(const std::string& label, uint64_t before, uint64_t after) {
        page_.format("  {:<14}{:>14} -> {:>14}  ", label, grouped(before), grouped(after));
        if (before == after || before == 0) return;
        const double change = 100 * (static_cast<double>(after) / static_cast<double>(before) - 1);
        page_.put(after > before ? Ink::Red : Ink::Green, fmt::format("{:+.1f}%", change));
    }

    void add_times(const models::Timing& before, const models::Timing& after) {
        ++compared_;
        faster_ += after.cycles < before.cycles ? 1 : 0;
        slower_ += after.cycles > before.cycles ? 1 : 0;
        put_row("cycles", before.cycles, after.cycles);
        if (limit_ &&
            100 * static_cast<double>(after.cycles) > (100 + *limit_) * static_cast<double>(before.cycles)) {
            ++too_slow_;
            page_.put(Ink::Red, "  past the limit");
        }
        page_.end_line();
        PipeCycles pipes;
        add_pipes(pipes, before, 0);
        add_pipes(pipes, after, 1);
        for (const auto& [key, busy] : pipes) {
            if (before.cycles == after.cycles && busy[0] == busy[1]) continue;
            put_row(fmt::format("{} {} busy", key.first, isa::name(key.second)), busy[0], busy[1]);
            page_.end_line();
        }
    }

    std::optional<double> limit_;
    Page page_;
    uint64_t compared_ = 0, faster_ = 0, slower_ = 0, too_slow_ = 0, lost_ = 0;
};

}  // namespace

Comparison compare(const sim::Report& before, const sim::Report& after,
                   std::optional<double> max_slowdown_percent, TextStyle style) {
    Comparer comparer(max_slowdown_percent, style);
    for (const Pair& pair : pair_up(before.kernels, after.kernels)) comparer.add(pair);
    return comparer.finish();
}

}  // namespace aicsim::traces
