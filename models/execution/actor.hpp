// One core for the length of one block. Its scalar unit runs the kernel's code in turns, and issues what the
// kernel calls.
#pragma once

#include "isa/call.hpp"
#include "models/execution/call_cache.hpp"
#include "models/execution/fiber.hpp"
#include "models/execution/pipes.hpp"
#include "models/execution/poll_detector.hpp"

namespace aicsim::models {

class Actor final : public isa::Issuer {
public:
    Actor(const Surroundings& surroundings, Program& program);
    ~Actor() override;

    // The one that is having its turn.
    static Actor* current();

    void take_turn();
    [[nodiscard]] bool ended() const { return ended_; }
    void pass_on(Clock::Background& learned) const { pipes_.pass_on(learned); }
    [[nodiscard]] const CoreView& view() const { return at_.view; }

    // For when nothing moves. S may be waiting on a full queue, or polling.
    [[nodiscard]] bool can_deepen_queue() const;
    void deepen_queue() { pipes_.deepen(unissued_->pipe, unissued_->site); }
    void forget_jam() { pipes_.forget_jam(); }
    [[nodiscard]] bool spins() const { return stuck_poll() != nullptr && waiting_ == nullptr; }
    [[nodiscard]] const isa::Instruction* stuck_poll() const;
    void list_blocked(std::vector<BlockedPipe>& blocked);

    uint64_t call(const CallKey& key);
    void access(const running_core::ScalarAccess& access);
    [[noreturn]] void stop(StopCause cause, std::string reason, isa::SiteId site);

    [[nodiscard]] const isa::CoreInfo& info() const override { return at_.view; }
    [[nodiscard]] uint64_t capacity(isa::Space space) const override;
    [[nodiscard]] uint64_t ticks() override;
    void issue(isa::Instruction&& instruction) override;
    void settle() override;
    void notify(isa::SiteId site, std::string_view mnemonic, const isa::Notice& notice) override;

private:
    void run_kernel();
    uint64_t lower(const CallKey& key);
    // False if the call is to be skipped.
    bool announce(const CallKey& key);
    void issue_additions(isa::SiteId site);
    uint64_t replay(KeptCall& call, const CallKey& key);
    void issue_again(KeptInstruction& kept);
    void decode(KeptInstruction& kept) const;
    // False if no edit applies.
    bool issue_substitutes(const isa::Instruction& instruction);
    void adopt(isa::Instruction& instruction);
    void issue_as_is(isa::Instruction& instruction);
    void begin_issue(isa::Instruction& instruction);
    void watch_for_polls(isa::Instruction& instruction);
    void hand_over(isa::Instruction& instruction, Decoded& decoded);
    void access_ub(isa::Access& access);
    void mark_reached(isa::SiteId site, std::string_view mnemonic);
    void count(isa::SiteId site);
    [[noreturn]] void stop_at_limit(isa::SiteId site);
    void wait_to_issue(isa::Instruction& instruction);
    void run_on_scalar(isa::Instruction& instruction, Decoded& decoded, const Pipes::Ticket& ticket);
    [[nodiscard]] bool can_resume() const;

    Surroundings at_;
    RunState& run_;
    Program& program_;
    Pipes pipes_;
    Fiber fiber_;
    CallCache calls_;
    const CallKey* watched_call_ = nullptr;
    std::unique_ptr<KeptCall> recording_;  // null once the call has proved unfit for a replay
    PollDetector polls_;

    const isa::Instruction* unissued_ = nullptr;  // while its queue is full
    const isa::Instruction* waiting_ = nullptr;   // on S
    const Pipes::Ticket* waiting_ticket_ = nullptr;
    uint64_t issued_in_turn_ = 0;
    uint64_t ticks_ = 0;
    bool is_experiment_;  // the system has a tap or additions
    bool ended_ = false;
};

}  // namespace aicsim::models
