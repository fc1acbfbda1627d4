// Values under another legal order. Steps, clocks and findings stay as they are, but a step may put off
// moving its data, so that a later step which nothing orders after it moves its own first.
#pragma once

#include <deque>

#include "models/execution/observer.hpp"
#include "models/execution/schedule_policy.hpp"
#include "models/mapping.hpp"

namespace aicsim::models {

struct RunState;

class DeferredEffects {
public:
    DeferredEffects(RunState& run, SchedulePolicy& policy) : run_(run), policy_(policy) {}

    // In place of executing the step. One that `is_urgent` has moved its data on return.
    void take(const Step& step, bool is_urgent);
    // Moves all that these accesses could meet, with no change of order.
    void settle(const CoreView& core, std::span<const isa::Access> accesses);
    // Of all its pipes, or of one.
    void settle(ActorId actor, std::optional<isa::Pipe> pipe = {});
    void settle_all();

    // A core gets fresh memories for each block, and an effect may still need the old ones.
    void retire(std::unique_ptr<Mapping> memories);
    void note_core_start() { cores_ = std::min(cores_ + 1, kMostCores); }

private:
    static constexpr size_t kMostCores = 32;

    // In the host's addresses, so that memories which two cores share compare as one.
    struct Reach {
        isa::Region region;
        isa::Access::Kind kind;
        bool is_hidden_scratch;
    };
    struct Reaches {
        Reaches(const CoreView& core, std::span<const isa::Access> accesses);
        // `to_pass` leaves out the conflicts whose order is kept in any case.
        [[nodiscard]] bool conflict_with(const Reaches& later, bool to_pass = false) const;
        void spoil_hidden_scratch() const;

        boost::container::small_vector<Reach, 3> all;
        std::array<uint64_t, 2> begin{UINT64_MAX, UINT64_MAX}, end{};  // on chip, and in GM
    };
    struct Effect {
        Reaches reaches;
        ActorId actor;
        Epoch epoch;
        uint64_t order, serial;
        Clock start;
        isa::Memory memory;
        isa::Instruction instruction;
        bool is_chosen;   // by the policy, and not only held up by another
        bool is_tangled;  // it races with an earlier one

        [[nodiscard]] bool precedes(ActorId later, isa::Pipe pipe, const Clock& later_start) const;
    };
    // It has been made, so it is what the bytes held before that is kept.
    struct ScalarWrite {
        Reaches reaches;
        ActorId actor;
        Epoch epoch;
        isa::SiteId site;
        std::vector<std::byte> other_bytes;

        void swap();
    };

    [[nodiscard]] bool is_passed(const Effect& effect, const Step& step, const Reaches& reaches);
    std::vector<ScalarWrite*> scalar_writes_passed(const Step& step, const Reaches& reaches);
    void keep_scalar_write(const Step& step, const Reaches& reaches);
    // Runs the marked effects, and first all that they must follow.
    void run_marked(std::vector<bool> marks);
    void run_oldest();
    void run(const Effect& effect);
    void run(const isa::Instruction& instruction, const isa::Memory& memory);

    RunState& run_;
    SchedulePolicy& policy_;
    std::deque<std::unique_ptr<Effect>> effects_;  // in the order of their steps
    std::deque<ScalarWrite> scalar_writes_;
    std::deque<std::pair<uint64_t, std::unique_ptr<Mapping>>> retired_;  // with the serial of the next effect
    uint64_t serials_ = 0;
    size_t cores_ = 0;
};

}  // namespace aicsim::models
