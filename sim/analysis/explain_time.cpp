#include "sim/analysis/explain_time.hpp"

#include <algorithm>
#include <utility>

#include "models/costs.hpp"
#include "models/timing/profile.hpp"
#include "models/timing/rounded.hpp"
#include "sim/analysis/flag_wrappers.hpp"

namespace aicsim::sim {
namespace {

using isa::CoreKind;
using models::Activity;
using models::Profile;
using models::rounded;

constexpr std::array<const char*, 4> kCauses{"flag", "other-core", "barrier", "full-queue"};

std::string prefix_of(CoreKind kind) {
    return kind == CoreKind::Cube ? "AIC" : "AIV";
}

// Several sites share a line. Their numbers depend on the compiler, so the order must not.
template <class Line, class Key>
std::vector<Line> folded(std::vector<Line> lines, Key key) {
    std::ranges::sort(lines, {}, key);
    std::vector<Line> sums;
    for (Line& line : lines) {
        if (!sums.empty() && key(sums.back()) == key(line)) {
            sums.back().cycles += line.cycles;
            if constexpr (requires { line.is_critical; }) sums.back().is_critical |= line.is_critical;
        } else {
            sums.push_back(std::move(line));
        }
    }
    return sums;
}

template <class Line>
std::vector<Line> longest_first(std::vector<Line> lines) {
    std::erase_if(lines, [](const Line& line) { return line.cycles == 0; });
    std::ranges::stable_sort(lines, std::greater{}, &Line::cycles);
    return lines;
}

std::vector<Explanation::PathLine> critical_path(const Profile& profile, SourceMap& sources) {
    std::vector<Explanation::PathLine> lines;
    for (const auto& [activity, cycles] : profile.critical_path) {
        Explanation::PathLine& line = lines.emplace_back();
        line.what = activity.label();
        line.cycles = cycles;
        if (activity.kind == Activity::Kind::Launch) continue;
        line.core = prefix_of(activity.core);
        line.pipe = isa::name(activity.pipe);
        if (activity.site == 0) continue;
        const Location location = sources.locate(activity.site, activity.mnemonic);
        line.file = location.file;
        line.line = location.line;
    }
    return longest_first(folded(std::move(lines), [](const Explanation::PathLine& line) {
        return std::tie(line.file, line.line, line.what, line.core, line.pipe);
    }));
}

// Where the waits and sets of a launch's stalls are, seen through wrappers.
class StallSites {
public:
    StallSites(const Profile& profile, const MnemonicAt& mnemonic_at, SourceMap& sources)
        : mnemonic_at_(mnemonic_at), sources_(sources) {
        for (const auto& [stall, cycles] : profile.stalls) {
            if (stall.cause != models::Stall::Cause::Flag) continue;
            for (const isa::SiteId site : {stall.site, stall.signalled_at}) {
                const std::string_view mnemonic = mnemonic_at(site);
                if (mnemonic != "set_flag" && mnemonic != "wait_flag") continue;
                wrappers_.add(sources.locate(site, mnemonic), {stall.awaited, stall.pipe});
            }
        }
    }

    [[nodiscard]] SourceLine line_of(isa::SiteId site) const {
        const Location location = sources_.locate(site, mnemonic_at_(site));
        return wrappers_.caller_of(location).value_or(SourceLine{location.file, location.line});
    }

private:
    const MnemonicAt& mnemonic_at_;
    SourceMap& sources_;
    FlagWrappers wrappers_;
};

bool is_on_critical_path(const models::Stall& stall, const Profile& profile) {
    const auto next = profile.critical_path.lower_bound({stall.site, Activity::Kind::Sync});
    return next != profile.critical_path.end() && next->first.site == stall.site &&
           next->first.kind == Activity::Kind::Sync && stall.cause != models::Stall::Cause::FullQueue;
}

std::vector<Explanation::StallLine> stalls(const Profile& profile, const StallSites& sites) {
    std::vector<Explanation::StallLine> lines;
    for (const auto& [stall, cycles] : profile.stalls) {
        const SourceLine wait = sites.line_of(stall.site);
        const SourceLine signal = stall.signalled_at != 0 ? sites.line_of(stall.signalled_at) : SourceLine{};
        lines.push_back({wait.file, wait.line, prefix_of(stall.core), std::string(isa::name(stall.pipe)),
                         kCauses.at(isa::index_of(stall.cause)), std::string(isa::name(stall.awaited)),
                         signal.file, signal.line, cycles, is_on_critical_path(stall, profile)});
    }
    lines = folded(std::move(lines), [](const Explanation::StallLine& line) {
        return std::tie(line.file, line.line, line.core, line.pipe, line.cause, line.awaited,
                        line.signal_file, line.signal_line);
    });
    for (Explanation::StallLine& line : lines) {
        line.cycles /= std::ranges::count(profile.cores, line.core,
                                          [](const models::CoreLoad& core) { return prefix_of(core.kind); });
    }
    return longest_first(std::move(lines));
}

Explanation::Bound bound(const Profile& profile) {
    Explanation::Bound most;
    for (const models::CoreLoad& core : profile.cores) {
        const auto* pipe = std::ranges::max_element(core.occupied);
        if (*pipe <= most.cycles) continue;
        const auto which = static_cast<isa::Pipe>(pipe - core.occupied.data());
        most = {prefix_of(core.kind), std::string(isa::name(which)), *pipe};
    }
    return most;
}

Explanation::Rates rates(const models::Timing& timing, const models::Chip& chip) {
    const models::Traffic& traffic = timing.profile->traffic;
    const models::Demand& demand = timing.profile->demand;
    const auto per_nanosecond = [&](uint64_t amount) {
        return timing.cycles == 0 ? 0 : static_cast<double>(amount) / (timing.microseconds * 1000);
    };
    Explanation::Rates result{traffic.read + traffic.written, traffic.hbm, demand.cube_flops};
    result.gm_gb_per_s = rounded(per_nanosecond(result.gm_bytes));
    result.hbm_gb_per_s = rounded(per_nanosecond(result.hbm_bytes));
    result.l2_peak_gb_per_s = chip.costs->memory.l2_gb_per_s;
    result.hbm_peak_gb_per_s = chip.costs->memory.hbm_gb_per_s;
    if (traffic.lines_read > 0) {
        result.l2_hit_ratio =
            rounded(static_cast<double>(traffic.lines_hit) / static_cast<double>(traffic.lines_read));
    }
    if (demand.cube_flops > 0) {
        const double flops_per_cycle = static_cast<double>(demand.cube_flops) / demand.cube_cycles_at_peak;
        result.tflops = rounded(per_nanosecond(demand.cube_flops) / 1000);
        result.peak_tflops = rounded(flops_per_cycle * chip.target.clusters * chip.clock_mhz / 1e6);
    }
    return result;
}

std::vector<Explanation::Balance> balance(const Profile& profile, int clusters) {
    std::vector<Explanation::Balance> kinds;
    for (const CoreKind kind : {CoreKind::Cube, CoreKind::Vector}) {
        Explanation::Balance sum{prefix_of(kind), 0, kind == CoreKind::Cube ? clusters : 2 * clusters,
                                 UINT64_MAX};
        for (const models::CoreLoad& core : profile.cores) {
            if (core.kind != kind) continue;
            ++sum.used;
            sum.first = std::min(sum.first, core.finished);
            sum.mean += core.finished;
            sum.last = std::max(sum.last, core.finished);
        }
        if (sum.used == 0) continue;
        sum.mean /= sum.used;
        kinds.push_back(sum);
    }
    return kinds;
}

std::vector<Explanation::MemoryUse> memories(const Profile& profile, const models::Target& target) {
    auto extent = profile.demand.extent;
    uint64_t& ub = extent[isa::index_of(isa::Space::Ub)];
    ub = std::max(ub, std::exchange(extent[isa::index_of(isa::Space::SecondUb)], 0));
    std::vector<Explanation::MemoryUse> uses;
    for (size_t i = 0; i < extent.size(); ++i) {
        if (extent[i] == 0) continue;
        uses.push_back({std::string(isa::name(static_cast<isa::Space>(i))), extent[i], target.capacity[i]});
    }
    return uses;
}

}  // namespace

Explanation explain_time(const models::Timing& timing, const models::Chip& chip, bool owns_chip,
                         const MnemonicAt& mnemonic_at, SourceMap& sources) {
    const Profile& profile = *timing.profile;
    Explanation explanation{.bound = bound(profile),
                            .critical_path = critical_path(profile, sources),
                            .stalls = stalls(profile, {profile, mnemonic_at, sources}),
                            .rates = rates(timing, chip),
                            .balance = balance(profile, chip.target.clusters),
                            .memories = memories(profile, chip.target)};
    conclude(explanation, timing, chip, owns_chip);
    return explanation;
}

}  // namespace aicsim::sim
