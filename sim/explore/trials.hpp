// The launches of one kernel so far. Each choice of inputs runs once.
#pragma once

#include <deque>

#include "sim/explore/prober.hpp"
#include "sim/launch/launch.hpp"

namespace aicsim::sim {

// The rule under which a trial that did not finish is reported.
inline constexpr std::string_view kFailedLaunch = "failed-launch";

struct Trial {
    enum class Ending {
        Finished,  // or deadlocked
        Idle,      // no instruction ran
        PastBudget,
        Failed,  // it crashed, or did something unsupported
        NeedsPeer,
        OutOfTime,
    };

    Choice choice;
    KernelResult result;
    Ending ending = Ending::Finished;
    std::vector<InputKey> knobs;  // the free inputs that it used
    DecisionLog decisions;
    std::map<SourceLine, Visits, LineFirst> visits;
    std::set<SourceLine> led_by_varied_indices;  // its gathers and scatters, if it varies a buffer
    std::set<InputKey> followed_addresses;
    Effort effort = 0;
    bool misses_gm = false;             // an instruction named an address that lies in no buffer
    bool meets_the_unmodelled = false;  // it failed in aicsim, and not by a crash of its own
    bool stores_to_gm = false;
    bool has_wild_ids = false;

    [[nodiscard]] bool finished() const { return ending == Ending::Finished; }
    [[nodiscard]] bool goes_astray() const { return misses_gm || ending == Ending::Failed; }
    [[nodiscard]] bool has(std::string_view rule) const;
    [[nodiscard]] bool runs_through() const { return finished() && !has(isa::rule::kDeadlock); }
};

class Trials {
public:
    Trials(const Kernel& kernel, Space space) : kernel_(kernel), space_(std::move(space)) {}
    Trials(const Trials&) = delete;
    Trials& operator=(const Trials&) = delete;

    [[nodiscard]] const Kernel& kernel() const { return kernel_; }
    [[nodiscard]] const Space& space() const { return space_; }
    [[nodiscard]] Prober& prober() const { return *prober_; }
    [[nodiscard]] const std::deque<Trial>& all() const { return trials_; }
    [[nodiscard]] Effort effort() const { return effort_; }
    [[nodiscard]] bool out_of_time() const;
    // Launches go without the arithmetic until one needs it.
    [[nodiscard]] bool needs_values() const { return needs_values_; }
    [[nodiscard]] const Trial* find(const Choice& choice) const;

    // Answers from memory if it can.
    const Trial& run(const Choice& choice, Effort limit);
    // Takes the place of an earlier launch of the same choice.
    const Trial& run_again(const Choice& choice, Effort limit, bool timed);
    // Forgets every launch and probe.
    void start_over(Space space);

    // A quantity is an input that sizes or places something. Any other only chooses between branches.
    void note_quantity(const InputKey& key) { quantities_.insert(key); }
    [[nodiscard]] bool is_quantity(const InputKey& key) const {
        return key.field == InputKey::Field::Step || quantities_.contains(key);
    }
    // Its inputs may well be impossible: a null pointer that it follows, or a size that overflows.
    [[nodiscard]] bool is_guess(const Trial& trial) const;

private:
    [[nodiscard]] bool computes_with(const Choice& choice, const InputKey& negative) const;
    Trial launch_once(const Choice& choice, Effort limit, bool timed, bool with_values);

    const Kernel& kernel_;
    Space space_;
    mutable std::optional<Prober> prober_{std::in_place, kernel_, space_};
    std::deque<Trial> trials_;
    std::map<Choice, size_t> index_;
    std::set<InputKey> quantities_;
    Effort effort_ = 0;
    bool needs_values_ = false;
};

}  // namespace aicsim::sim
