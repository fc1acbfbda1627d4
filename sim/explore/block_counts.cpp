#include "sim/explore/block_counts.hpp"

#include <algorithm>

namespace aicsim::sim {
namespace {

constexpr int kRaggedBlocks = 3;
constexpr uint64_t kMostCallsOfTwoBlocks = 20'000;

Choice with_blocks(Choice choice, int blocks) {
    choice.blocks = blocks;
    return choice;
}

}  // namespace

void add_second_block(Frontier& frontier, const Probe& base) {
    if (frontier.space().blocks(base.choice)) return;
    const Probe* two = frontier.probe(with_blocks(base.choice, 2), 2 * Prober::kMostEvents);
    if (two == nullptr) return;
    // A probe that is cut short within the first block says nothing of the second.
    if (two->calls.blocks_differ && (two->has_ended || two->calls.reads_block_index)) {
        frontier.consider(two, base, Boldness::Modest);
    } else if (two->calls.reads_block_index && &base == frontier.bases().front().probe) {
        frontier.add_lead(two, Tier::Blocks);
    }
}

void add_many_blocks(Frontier& frontier) {
    const Space& space = frontier.space();
    std::vector<const Probe*> pairs;
    for (const Lead& lead : frontier.leads()) {
        if (space.invents_blocks(lead.probe->choice)) pairs.push_back(lead.probe);
    }
    if (pairs.empty()) return;
    const auto is_usual = [&](const Probe* probe) {
        const auto is_modest = [&](const auto& entry) { return space.is_modest(entry.first, entry.second); };
        return probe->has_ended && probe->calls.count <= kMostCallsOfTwoBlocks &&
               std::ranges::all_of(probe->choice.values, is_modest);
    };
    const Probe* widest = *std::ranges::max_element(pairs, {}, [&](const Probe* probe) {
        return std::tuple(is_usual(probe), probe->decisions.edges.size(), UINT64_MAX - probe->calls.count);
    });
    const Probe* busiest = *std::ranges::max_element(
        pairs, {}, [&](const Probe* probe) { return std::pair(is_usual(probe), probe->calls.count); });

    const KernelFile& file = frontier.trials().kernel().file;
    const int whole_chip = file.chip.target.seats(file.kind);
    Prober& prober = frontier.trials().prober();
    for (const Probe* from : {widest, busiest}) {
        for (const int blocks : {kRaggedBlocks, whole_chip}) {
            const Choice plain = with_blocks(from->choice, blocks);
            const Probe* probe = &prober.run(with_spread_tables(space, plain, from->knobs, 1));
            if (!probe->has_ended || probe->decisions.edges.size() < from->decisions.edges.size())
                probe = &prober.run(plain);
            frontier.add_lead(probe, from == widest ? Tier::Blocks : Tier::NewOutcome);
        }
    }
}

Choice with_spread_tables(const Space& space, Choice choice, const std::vector<InputKey>& knobs,
                          int64_t distance) {
    int64_t place = 0;
    for (const InputKey& knob : knobs) {
        const InputKey step{knob.slot, InputKey::Field::Step};
        if (knob.field != InputKey::Field::Fill || space.is_real(knob) || !space.is_free(step)) continue;
        choice = space.with(choice, step, distance);
        choice = space.with(choice, knob, space.value(choice, knob) + Wide{place++} * distance);
    }
    return choice;
}

}  // namespace aicsim::sim
