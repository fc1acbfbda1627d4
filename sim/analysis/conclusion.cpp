// The sentences with which an explanation opens.
#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "models/costs.hpp"
#include "models/timing/profile.hpp"
#include "sim/analysis/explain_time.hpp"

namespace aicsim::sim {
namespace {

// A resource that is in use for this share of the time is what bounds the launch.
constexpr double kBounding = 0.75;
// Smaller gains are not worth a hint.
constexpr double kWorthwhile = 0.05;
constexpr uint64_t kEfficientBurstBytes = 512;

template <class Number>
double ratio(Number part, Number whole) {
    return whole == 0 ? 0 : static_cast<double>(part) / static_cast<double>(whole);
}

std::string percent(double share) {
    return fmt::format("{:.0f}%", 100 * share);
}

template <class Line>
std::string place_of(const Line& line) {
    return fmt::format("{}:{}", std::filesystem::path(line.file).filename().string(), line.line);
}

class Conclusion {
public:
    Conclusion(const Explanation& explanation, const models::Timing& timing, const models::Chip& chip)
        : facts_(explanation),
          profile_(*timing.profile),
          launch_costs_(chip.costs->launch),
          cycles_(timing.cycles) {
        const auto launch = std::ranges::find(facts_.critical_path, "launch", &Explanation::PathLine::what);
        launch_ = launch == facts_.critical_path.end() ? 0 : launch->cycles;
    }

    [[nodiscard]] std::string verdict() const { return limit() + longest_line(); }

    [[nodiscard]] std::vector<std::string> hints(bool owns_chip) const {
        std::vector<std::string> all{overlap(),      owns_chip ? block_count() : "",
                                     imbalance(),    bank_conflicts(),
                                     l1_conflicts(), bursts(),
                                     alignment(),    signals()};
        std::erase(all, "");
        return all;
    }

private:
    [[nodiscard]] double share(uint64_t cycles) const { return ratio(cycles, cycles_); }
    [[nodiscard]] uint64_t critical_cycles_of(std::string_view pipe) const {
        uint64_t cycles = 0;
        for (const auto& line : facts_.critical_path) cycles += line.pipe == pipe ? line.cycles : 0;
        return cycles;
    }
    [[nodiscard]] double hbm_share() const {
        return ratio(facts_.rates.hbm_gb_per_s, facts_.rates.hbm_peak_gb_per_s);
    }
    [[nodiscard]] double l2_share() const {
        return ratio(facts_.rates.gm_gb_per_s, facts_.rates.l2_peak_gb_per_s);
    }
    // That the traffic would take at the peak of HBM or of L2.
    [[nodiscard]] double traffic_cycles() const {
        return std::max(hbm_share(), l2_share()) * static_cast<double>(cycles_);
    }
    // For a launch of this kind on `used` cores of its first kind.
    [[nodiscard]] double first_cycle(int used, int place) const {
        return launch_costs_.first_cycle(facts_.balance.front().core == "AIC" ? used : (used + 1) / 2, place);
    }
    [[nodiscard]] double bandwidth_share() const {
        return ratio(traffic_cycles(),
                     static_cast<double>(cycles_) - first_cycle(facts_.balance.front().used, 0));
    }
    [[nodiscard]] bool is_bound_by_bandwidth() const { return bandwidth_share() >= kBounding; }
    [[nodiscard]] bool is_bound_by_pipe() const {
        return ratio(facts_.bound.cycles, cycles_ - launch_) >= kBounding;
    }
    [[nodiscard]] std::string bound() const { return facts_.bound.core + " " + facts_.bound.pipe; }

    [[nodiscard]] std::string limit() const {
        if (2 * launch_ > cycles_) {
            return fmt::format("The launch itself takes {} of the time: there is too little work for it.",
                               percent(share(launch_)));
        }
        if (share(launch_) < 2 * kWorthwhile) return resource() + ".";
        return fmt::format("{}, after a launch that takes {}.", resource(), percent(share(launch_)));
    }

    [[nodiscard]] std::string resource() const {
        if (is_bound_by_bandwidth()) {
            return fmt::format("Bound by the bandwidth of {}, at {} of its peak",
                               hbm_share() >= l2_share() ? "HBM" : "L2", percent(bandwidth_share()));
        }
        if (is_bound_by_pipe()) {
            return fmt::format("Bound by {}, which has work for {} of the time", bound(),
                               percent(share(facts_.bound.cycles)));
        }
        return fmt::format(
            "Bound by waiting: back to back, the work of the fullest pipe, {}, would take only {} of the "
            "time",
            bound(), percent(share(facts_.bound.cycles)));
    }

    [[nodiscard]] std::string longest_line() const {
        const auto line =
            std::ranges::find_if(facts_.critical_path, [](const auto& l) { return !l.file.empty(); });
        if (line == facts_.critical_path.end()) return {};
        return fmt::format(" `{}` at {} is {} of the critical path.", line->what, place_of(*line),
                           percent(share(line->cycles)));
    }

    [[nodiscard]] std::string overlap() const {
        const uint64_t floor =
            launch_ + std::max(facts_.bound.cycles, static_cast<uint64_t>(traffic_cycles()));
        if (is_bound_by_pipe() || share(floor) > 1 - 2 * kWorthwhile) return {};
        return fmt::format(
            "Overlap the pipes, with more buffers and narrower synchronisation (--advise): at best {} "
            "cycles.",
            floor);
    }

    // If the same work were split evenly over `blocks`.
    [[nodiscard]] double cycles_on(int blocks) const {
        const double work = static_cast<double>(cycles_ - launch_) * facts_.balance.front().used;
        const int last_place = static_cast<int>(facts_.balance.size()) * blocks - 1;
        return first_cycle(blocks, last_place) + std::max(work / blocks, traffic_cycles());
    }

    [[nodiscard]] std::string block_count() const {
        const Explanation::Balance& cores = facts_.balance.front();
        int best = 1;
        for (int blocks = 2; blocks <= cores.available; ++blocks) {
            if (cycles_on(blocks) < cycles_on(best)) best = blocks;
        }
        const auto estimate = static_cast<uint64_t>(cycles_on(best));
        // Nothing shows that a kernel as short as its launch can be split.
        if (best > cores.used && 2 * launch_ > cycles_) return {};
        if (best == cores.used || share(estimate) > 1 - 2 * kWorthwhile) return {};
        const std::string outcome = fmt::format("{} would take about {} cycles.", best, estimate);
        if (best < cores.used) return "Each core makes the launch longer: use fewer blocks. " + outcome;
        return fmt::format("Only {} of the chip's {} {} cores {} used: split the work over more blocks. {}",
                           cores.used, cores.available, cores.core, cores.used == 1 ? "is" : "are", outcome);
    }

    [[nodiscard]] std::string imbalance() const {
        const auto cores = std::ranges::max_element(facts_.balance, {}, &Explanation::Balance::last);
        if (share(cores->last - cores->mean) < 2 * kWorthwhile) return {};
        return fmt::format(
            "The {} cores finish between cycles {} and {}: even shares would save up to {} cycles.",
            cores->core, cores->first, cores->last, cores->last - cores->mean);
    }

    [[nodiscard]] std::string bank_conflicts() const {
        const uint64_t lost = profile_.demand.bank_conflict_cycles / facts_.balance.back().used;
        if (share(std::min(lost, critical_cycles_of("V"))) < kWorthwhile) return {};
        return fmt::format(
            "Sources in the same UB bank groups cost V {} cycles: place the two sources of an instruction an "
            "odd multiple of 256 bytes apart.",
            lost);
    }

    [[nodiscard]] std::string l1_conflicts() const {
        const auto lost =
            static_cast<uint64_t>(profile_.traffic.l1_conflict_cycles / facts_.balance.front().used);
        // No load can take the launch below the work of another pipe.
        const uint64_t room = facts_.bound.pipe == "MTE2"
                                  ? lost
                                  : cycles_ - launch_ - std::min(facts_.bound.cycles, cycles_ - launch_);
        if (share(std::min({lost, room, critical_cycles_of("MTE2")})) < kWorthwhile) return {};
        return fmt::format(
            "Loads lose {} cycles to MTE1 reading the half of L1 that they write: put the tiles that are "
            "being loaded in one half, and those being read in the other.",
            lost);
    }

    [[nodiscard]] std::string signals() const {
        uint64_t queued = 0;
        for (const auto& [activity, cycles] : profile_.critical_path)
            queued += activity.delay == models::Activity::Delay::SignalQueue ? cycles : 0;
        if (share(queued) < 2 * kWorthwhile) return {};
        return fmt::format(
            "Cross-core signals queue for {} cycles, since the chip passes them one at a time: hand over "
            "more data with each.",
            queued);
    }

    [[nodiscard]] bool transfers_matter() const {
        const uint64_t critical =
            critical_cycles_of("MTE2") + critical_cycles_of("MTE3") + critical_cycles_of("FIX");
        return profile_.traffic.bursts > 0 && 2 * critical > cycles_;
    }

    [[nodiscard]] std::string bursts() const {
        if (!transfers_matter()) return {};
        const uint64_t mean = facts_.rates.gm_bytes / profile_.traffic.bursts;
        if (mean >= kEfficientBurstBytes) return {};
        return fmt::format(
            "Transfers move {} contiguous bytes at a time on average: make rows {} bytes or longer.", mean,
            kEfficientBurstBytes);
    }

    [[nodiscard]] std::string alignment() const {
        const double unaligned = ratio(profile_.traffic.unaligned_bursts, profile_.traffic.bursts);
        if (!transfers_matter() || unaligned < 0.25) return {};
        return fmt::format("{} of the rows that transfers move are unaligned in GM: pad them to {} bytes.",
                           percent(unaligned), kEfficientBurstBytes);
    }

    const Explanation& facts_;
    const models::Profile& profile_;
    const models::Costs::Launch& launch_costs_;
    uint64_t cycles_;
    uint64_t launch_ = 0;
};

}  // namespace

void conclude(Explanation& explanation, const models::Timing& timing, const models::Chip& chip,
              bool owns_chip) {
    const Conclusion conclusion(explanation, timing, chip);
    explanation.verdict = conclusion.verdict();
    explanation.hints = conclusion.hints(owns_chip);
}

}  // namespace aicsim::sim
