#include "sim/explore/steering.hpp"

#include <algorithm>

#include "sim/explore/bit_solver.hpp"
#include "sim/explore/block_counts.hpp"
#include "sim/explore/mixtures.hpp"
#include "sim/explore/seeds.hpp"

namespace aicsim::sim {
namespace {

// Each stage takes the bases in turn, on a share of the budget that is its own, so that a branch which cannot
// be taken starves no other stage. Whenever a later stage finds new code, the earlier ones see it first.
class Steering {
public:
    Steering(Trials& trials, Effort budget) : frontier_(trials) {
        stages_ = {
            {budget / 10, [this](size_t base) { add_second_block(frontier_, probe_of(base)); }},
            {budget * 3 / 10, [this](size_t base) { survey(base); }},
            {budget * 2 / 10,
             [this](size_t base) { surveyor_.vary_trips(frontier_.bases()[base], responses_[base]); }},
            {budget * 3 / 10, [this](size_t base) { solve_the_rest(base); }},
            {budget / 10, [this](size_t /*base*/) { mixer_.mix(); }},
        };
    }

    Leads run() {
        add_seeds(frontier_);
        while (true) {
            const auto stage = std::ranges::find_if(stages_, [&](const Stage& one) {
                return one.allowance > 0 && one.next_base < frontier_.bases().size();
            });
            if (stage == stages_.end()) break;
            const Effort before = frontier_.trials().prober().effort();
            frontier_.allow(stage->allowance);
            stage->work(stage->next_base++);
            stage->allowance -= std::min(stage->allowance, frontier_.trials().prober().effort() - before);
        }
        std::vector<Lead> leads = frontier_.leads();
        // A costly lead is dropped if cheaper ones have covered its ground by then.
        std::ranges::stable_sort(
            leads, {}, [](const Lead& lead) { return std::pair(lead.tier, lead.probe->calls.count); });
        return {leads, many_blocks(frontier_)};
    }

private:
    struct Stage {
        Effort allowance;
        std::function<void(size_t)> work;
        size_t next_base = 0;
    };

    [[nodiscard]] const Probe& probe_of(size_t base) const { return *frontier_.bases()[base].probe; }

    // A base with nothing fresh to decide may still bring an old branch within an input's reach.
    void survey(size_t number) {
        const Base& base = frontier_.bases()[number];
        const auto is_fresh = [&](const Comparison& comparison) {
            return base.fresh.contains(comparison.id);
        };
        if (number == 0 || std::ranges::any_of(base.probe->decisions.comparisons, is_fresh) ||
            !frontier_.open_branches(*base.probe).empty())
            responses_[number] = surveyor_.survey(base);
    }

    void solve_the_rest(size_t base) {
        const std::vector<Response>& responses = responses_[base];
        std::vector<InputKey> sizes;
        for (const Response& response : responses) {
            const InputKey::Field field = response.knob.field;
            if (field == InputKey::Field::Value || field == InputKey::Field::Fill)
                sizes.push_back(response.knob);
        }
        grow_together(frontier_, probe_of(base), sizes);
        solve_stubborn_comparisons(frontier_, probe_of(base), responses);
        surveyor_.try_hidden_floats(frontier_.bases()[base], responses);
    }

    Frontier frontier_;
    Surveyor surveyor_{frontier_};
    Mixer mixer_{frontier_, surveyor_.floats()};
    std::vector<Stage> stages_;
    std::map<size_t, std::vector<Response>> responses_;  // by base
};

}  // namespace

Leads find_leads(Trials& trials, Effort budget) {
    return Steering(trials, budget).run();
}

}  // namespace aicsim::sim
