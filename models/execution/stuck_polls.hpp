// What holds each pipe when nothing moves any more, and whom the polls among them wait for.
#pragma once

#include <deque>

#include "models/execution/actor.hpp"

namespace aicsim::models {

class Standstill {
public:
    // Copies the instructions that wait.
    explicit Standstill(std::span<Actor* const> actors);

    [[nodiscard]] std::span<const BlockedPipe> blocked() const { return blocked_; }

    // A poll may wait for another device, or for a core that is stuck itself. To tell which, the polls are
    // let through, unseen by the observers, and GM is watched. Gives one whose bytes no other core then
    // writes. The actors are of no further use.
    const BlockedPipe* unanswered_poll(RunState& run);

private:
    struct Poll {
        BlockedPipe* pipe;
        Actor* actor;
        isa::Access watched;
        std::vector<std::byte> stuck_bytes;
    };

    bool let_through(const Poll& poll);
    void run_on(RunState& run);
    void note_writer(const Actor& writer);

    std::span<Actor* const> actors_;
    std::deque<isa::Instruction> copies_;
    std::vector<BlockedPipe> blocked_;
    std::vector<Poll> polls_;
};

}  // namespace aicsim::models
