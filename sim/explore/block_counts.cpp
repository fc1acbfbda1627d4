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
    const bool reads_index = two->calls.reads_block_index;
    if (two->calls.blocks_differ ? two->has_ended || reads_index
                                 : reads_index && !two->decisions.covers(base.decisions)) {
        frontier.consider(two, base, Boldness::Modest);
        return;
    }
    const auto is_as_busy = [&](const Lead& lead) {
        return frontier.space().invents_blocks(lead.probe->choice) &&
               lead.probe->calls.count_on_data >= two->calls.count_on_data;
    };
    if (reads_index && std::ranges::none_of(frontier.leads(), is_as_busy))
        frontier.add_lead(two, Tier::Blocks);
}

std::vector<Choice> many_blocks(const Frontier& frontier) {
    const Space& space = frontier.space();
    std::vector<const Probe*> pairs;
    for (const Lead& lead : frontier.leads()) {
        if (space.invents_blocks(lead.probe->choice)) pairs.push_back(lead.probe);
    }
    std::vector<Choice> choices;
    if (pairs.empty()) return choices;
    const auto is_usual = [&](const Probe* probe) {
        return probe->has_ended && probe->calls.count <= kMostCallsOfTwoBlocks &&
               space.is_modest(probe->choice);
    };
    const Probe* widest = *std::ranges::max_element(pairs, {}, [&](const Probe* probe) {
        return std::tuple(is_usual(probe), probe->decisions.edges.size(), UINT64_MAX - probe->calls.count);
    });
    const Probe* busiest = *std::ranges::max_element(
        pairs, {}, [&](const Probe* probe) { return std::pair(is_usual(probe), probe->calls.count); });

    const Kernel& kernel = frontier.trials().kernel();
    const int whole_chip = kernel.file.chip.target.places(kernel.entries.kind());
    Prober& prober = frontier.trials().prober();
    for (const Probe* from : {widest, busiest}) {
        if (from != widest && !adapts_to_block_count(prober, from->choice)) continue;
        // Tables are spread only if that leaves the path as it is.
        const Probe& spread =
            prober.run(with_spread_tables(space, from->choice, from->knobs, 1), 2 * from->decisions.events);
        const Choice& inputs =
            spread.has_ended && spread.decisions.covers(from->decisions) ? spread.choice : from->choice;
        for (const int blocks : {kRaggedBlocks, whole_chip}) choices.push_back(with_blocks(inputs, blocks));
    }
    return choices;
}

bool are_blocks_alike(Prober& prober, const Choice& choice) {
    return !prober.run(choice).calls.blocks_differ &&
           !prober.run(with_blocks(choice, kRaggedBlocks)).calls.blocks_differ;
}

bool adapts_to_block_count(Prober& prober, const Choice& choice) {
    return prober.run(with_blocks(choice, 2)).calls.first_two_blocks !=
           prober.run(with_blocks(choice, kRaggedBlocks)).calls.first_two_blocks;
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
