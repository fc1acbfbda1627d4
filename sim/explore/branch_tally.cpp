#include "sim/explore/branch_tally.hpp"

#include <map>
#include <set>

#include "sim/source/conditional_jumps.hpp"

namespace aicsim::sim {
namespace {

// A statement has taken its second outcome once every test in its head has gone both ways, or every label of
// its switch has been met.
class BranchTally {
public:
    explicit BranchTally(SourceMap& sources) : sources_(sources) {}

    void add(const DecisionLog& log) {
        for (const Edge& edge : log.edges) {
            const auto [entry, is_new] = jumps_.try_emplace(edge.from_address);
            Jump& jump = entry->second;
            if (is_new) jump = {statement_ending(edge.from_address), edge.to_address};
            jump.has_forked |= jump.first_target != edge.to_address;
        }
        for (const Comparison& comparison : log.comparisons) {
            if (comparison.label < 0) continue;
            const auto [entry, is_new] = labels_.try_emplace({comparison.address, comparison.label});
            if (is_new) entry->second.statement = sources_.branch_at(comparison.address - 1);
            entry->second.has_forked |= (comparison.signs & bit_of(Sign::Equal)) != 0;
        }
    }

    // Whether each has taken its second outcome.
    [[nodiscard]] std::map<SourceLine, bool> statements() const {
        std::map<SourceLine, bool> all, switches;
        const auto note = [](std::map<SourceLine, bool>& in, const Jump& jump) {
            if (jump.statement) in.try_emplace(*jump.statement, true).first->second &= jump.has_forked;
        };
        for (const auto& [address, jump] : jumps_) note(all, jump);
        for (const auto& [place, label] : labels_) note(switches, label);
        switches.merge(all);
        return switches;
    }

private:
    struct Jump {
        std::optional<SourceLine> statement;
        uintptr_t first_target = 0;
        bool has_forked = false;
    };

    std::optional<SourceLine> statement_ending(uintptr_t block) {
        const std::optional<uintptr_t> jump = conditional_jump_of(block);
        return jump ? sources_.branch_at(*jump) : std::nullopt;
    }

    SourceMap& sources_;
    std::map<uintptr_t, Jump> jumps_;
    std::map<std::pair<uintptr_t, int>, Jump> labels_;
};

}  // namespace

Explored summarise_exploration(const Trials& trials) {
    Explored explored;
    BranchTally tally(*trials.kernel().sources);
    std::map<SourceLine, bool> statements;
    std::set<SourceLine, LineFirst> reached;
    std::set<int> blocks;
    for (const Trial& trial : trials.all()) {
        const size_t known = reached.size() + blocks.size();
        reached.insert(trial.result.coverage.reached.begin(), trial.result.coverage.reached.end());
        blocks.insert(trial.result.blocks);
        tally.add(trial.decisions);
        const auto before = std::exchange(statements, tally.statements());
        if (statements == before && reached.size() + blocks.size() == known) continue;
        ++explored.launches;
        if (!trial.runs_through() && trial.ending != Trial::Ending::Idle) ++explored.unfinished;
    }
    explored.blocks.assign(blocks.begin(), blocks.end());
    for (const auto& [line, has_forked] : statements) {
        explored.branches += 2;
        explored.branches_taken += has_forked ? 2 : 1;
        if (!has_forked) explored.one_way.push_back(line);
    }
    return explored;
}

}  // namespace aicsim::sim
