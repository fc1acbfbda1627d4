// The scalar unit of one core: it runs the kernel's code in turns and issues what the kernel calls.
#pragma once

#include "isa/call.hpp"
#include "models/execution/call_cache.hpp"
#include "models/execution/fiber.hpp"
#include "models/execution/pipes.hpp"
#include "models/execution/poll_detector.hpp"
#include "models/execution/ub_window.hpp"

namespace aicsim::models {

class Core final : public isa::Issuer {
public:
    Core(Fabric& fabric, CoreView view);

    // The core that is having its turn.
    static Core* current();

    void take_turn();
    [[nodiscard]] bool ended() const { return ended_; }
    // Lets S run further ahead of blocked pipes, if that is what holds it.
    bool lift_queue_bound();
    void list_blocked(std::vector<BlockedPipe>& blocked) const;
    // Where the core keeps reading one word of GM; zero if it does not.
    [[nodiscard]] isa::SiteId spinning_at() const { return polls_.spinning_at(); }
    [[nodiscard]] const CoreView& view() const { return view_; }

    uint64_t call(const CallKey& key);
    void access(const running_core::ScalarAccess& access);
    [[noreturn]] void stop(std::string reason, isa::SiteId site);

    [[nodiscard]] const isa::CoreInfo& info() const override { return view_; }
    [[nodiscard]] uint64_t capacity(isa::Space space) const override;
    [[nodiscard]] uint64_t ticks() override;
    void issue(isa::Instruction&& instruction) override;
    void notify(isa::SiteId site, std::string_view mnemonic, const isa::Notice& notice) override;

private:
    void run_kernel();
    uint64_t lower(const CallKey& key);
    // False if the call is to be skipped.
    bool announce(const CallKey& key);
    void issue_additions(isa::SiteId site);
    uint64_t replay(KeptCall& call, const CallKey& key);
    void issue_again(Repeat& repeat);
    // One that `is_kept` is copied, not moved, if it has to wait in a queue.
    void issue_edited(isa::Instruction& instruction, bool is_kept);
    void issue_as_is(isa::Instruction& instruction, bool is_kept);
    void begin_issue(isa::Instruction& instruction);
    void hand_over(isa::Instruction& instruction, bool is_kept);
    void access_ub(isa::Access& access);
    void mark_reached(isa::SiteId site, std::string_view mnemonic);
    void count(isa::SiteId site);
    [[noreturn]] void stop_at_limit(isa::SiteId site);
    void share_the_machine(isa::Instruction& instruction);
    void run_on_scalar(isa::Instruction& instruction, const Pipes::Ticket& ticket);
    [[nodiscard]] bool can_resume() const;

    Fabric& fabric_;
    CoreView view_;
    Pipes pipes_;
    Fiber fiber_;
    CallCache calls_;
    std::unique_ptr<KeptCall> recording_;  // null once the call has proved unfit for a replay
    PollDetector polls_;
    std::optional<UbWindow> window_;

    const isa::Instruction* waiting_ = nullptr;
    const Pipes::Ticket* waiting_ticket_ = nullptr;
    size_t queue_bound_;
    uint64_t issued_in_turn_ = 0;
    uint64_t ticks_ = 0;
    bool is_experiment_;  // the launch has a tap or additions
    bool has_spun_ = false;
    bool ended_ = false;
};

}  // namespace aicsim::models
