#include "models/timing/certainty.hpp"

#include <cmath>

#include "models/timing/pricing.hpp"
#include "models/timing/rounded.hpp"

namespace aicsim::models {
namespace {

// An assumed figure is taken to be right within this factor.
constexpr double kDoubt = 2;
// Smaller parts of the critical path are not looked into, and smaller shares are not reported.
constexpr double kLeastShare = 0.001;

double length_of(const Costs& costs, const isa::Instruction& instruction) {
    Load unused;
    const Price price = price_of(costs, instruction, unused);
    return std::max(price.occupancy + price.drain, price.minimum);
}

class Attribution {
public:
    Attribution(const Timing& timing, const Chip& chip, const Specimens& specimens)
        : timing_(timing), assumed_(*chip.assumed), specimens_(specimens), costs_(*chip.costs) {
        for (const auto& [activity, cycles] : timing.profile->critical_path)
            add(activity, static_cast<double>(cycles) / static_cast<double>(timing.cycles));
    }

    [[nodiscard]] std::vector<Assumption> largest_first() const {
        std::vector<Assumption> all;
        for (const auto& [figure, parts] : parts_) {
            const double share = rounded(static_cast<double>(parts) / kWhole);
            if (share >= kLeastShare) all.push_back({std::string(figure), share});
        }
        std::ranges::stable_sort(all, std::greater{}, &Assumption::share);
        return all;
    }

private:
    // Sums are of whole numbers, since the order of sites depends on the compiler.
    static constexpr double kWhole = 1e12;

    void book(std::string_view figure, double share) {
        if (assumed_.contains(figure)) parts_[figure] += std::llround(share * kWhole);
    }

    void add(const Activity& activity, double share) {
        using enum Activity::Delay;
        if (activity.kind == Activity::Kind::Launch) return add_launch(share);
        if (activity.kind == Activity::Kind::Issue) return book("scalar.issue", share);
        if (activity.delay == Flag) return book("sync.flag", share);
        if (activity.delay == CrossCore) return book("sync.cross_core", share);
        if (activity.delay == SignalQueue) return book("sync.cross_core_interval", share);
        if (activity.delay == BarrierAll) return book("sync.barrier_all", share);
        const isa::Instruction* specimen = specimens_.find(activity.site, activity.pipe);
        if (specimen == nullptr ||
            (specimen->opcode == isa::Opcode::Data) != (activity.kind == Activity::Kind::Work))
            return;
        if (activity.pipe == isa::Pipe::S && specimen->reaches_gm() && specimens_.scalar_cycles > 0) {
            const double missing = share * static_cast<double>(specimens_.scalar_miss_cycles) /
                                   static_cast<double>(specimens_.scalar_cycles);
            book("scalar.cache_miss", missing);
            share -= missing;
        }
        if (share >= kLeastShare) add_instruction(*specimen, share);
    }

    void add_launch(double share) {
        const auto& cores = timing_.profile->cores;
        const auto cubes = static_cast<int>(std::ranges::count(cores, isa::CoreKind::Cube, &CoreLoad::kind));
        const int vectors = static_cast<int>(cores.size()) - cubes;
        const Costs::Launch& launch = costs_.launch;
        const auto take = [&](std::string_view figure, double cycles) {
            const double part = std::min(share, cycles / static_cast<double>(timing_.cycles));
            book(figure, part);
            share -= part;
        };
        take("launch.overhead", launch.overhead);
        take("launch.per_cluster", launch.per_cluster * (std::max(cubes, (vectors + 1) / 2) - 1));
        take("launch.per_core", launch.per_core * (std::max(cubes, vectors) - 1));
        book(launch.block_interval > 0 ? "launch.block_interval" : "launch.block_switch", share);
    }

    // By how its price answers when one figure is doubled. That halves what a rate decides.
    void add_instruction(const isa::Instruction& instruction, double share) {
        const double length = length_of(costs_, instruction);
        for (const auto& [name, offset] : assumed_) {
            double& figure = *reinterpret_cast<double*>(reinterpret_cast<std::byte*>(&costs_) + offset);
            figure *= 2;
            const double change = length_of(costs_, instruction) / length - 1;
            figure /= 2;
            book(name, share * std::min(1.0, change < 0 ? -2 * change : change));
        }
    }

    const Timing& timing_;
    const AssumedFigures& assumed_;
    const Specimens& specimens_;
    Costs costs_;
    std::map<std::string_view, int64_t> parts_;
};

}  // namespace

[[gnu::noinline]] void Specimens::keep(const isa::Instruction& instruction, unsigned bit) {
    if (instruction.site >= pipes_.size()) pipes_.resize(instruction.site + 1);
    pipes_[instruction.site] |= bit;
    kept_[{instruction.site, instruction.pipe}] = {.opcode = instruction.opcode,
                                                   .pipe = instruction.pipe,
                                                   .accesses = instruction.accesses,
                                                   .work = instruction.work};
}

const isa::Instruction* Specimens::find(isa::SiteId site, isa::Pipe pipe) const {
    const auto found = kept_.find({site, pipe});
    return found == kept_.end() ? nullptr : &found->second;
}

void add_certainty(Timing& timing, const Chip& chip, const Specimens& specimens) {
    if (timing.cycles == 0) return;
    timing.assumed = Attribution(timing, chip, specimens).largest_first();
    double share = 0;
    for (const Assumption& assumption : timing.assumed) share = std::min(1.0, share + assumption.share);
    // The model's own error and that of its assumptions are independent.
    const Costs::Accuracy& accuracy = chip.costs->accuracy;
    const auto combined = [](double a, double b) { return std::sqrt(a * a + b * b); };
    const double below = combined(accuracy.faster, share * (1 - 1 / kDoubt));
    const double above = combined(accuracy.slower, share * (kDoubt - 1));
    timing.range_microseconds = {
        rounded(timing.microseconds * (1 - below)),
        rounded(timing.microseconds * (1 + above) + accuracy.cold_start / chip.clock_mhz)};
}

}  // namespace aicsim::models
