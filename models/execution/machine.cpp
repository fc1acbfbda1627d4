#include "models/execution/machine.hpp"

#include "isa/numbers/simd.hpp"
#include "models/execution/block.hpp"

namespace aicsim::models {
namespace {

// Steps in which the cores do nothing but poll, after which no write is coming.
constexpr uint64_t kFruitlessSteps = 1'000'000;

int seats_of(const Target& target, const Launch& launch) {
    return std::min(launch.blocks, target.seats(launch.kind));
}

}  // namespace

class Machine::Scheduler {
public:
    Scheduler(const Target& target, const Launch& launch, GlobalMemory& gm, Program& program)
        : fabric{target, launch, gm, program}, seats_(static_cast<size_t>(seats_of(target, launch))) {}

    void advance() {
        if (!std::exchange(started_, true)) {
            for (size_t seat = 0; seat < seats_.size(); ++seat) start_block(seat, static_cast<int>(seat));
        }
        if (next_seat_ == seats_.size()) return end_round();
        const size_t seat = next_seat_++;
        if (!seats_[seat]) return;
        for (const auto& core : seats_[seat]->cores()) core->take_turn();
        if (seats_[seat]->ended()) end_block(seat);
    }

    Fabric fabric;

private:
    void start_block(size_t seat, int number) {
        seats_[seat] = std::make_unique<Block>(fabric, number, static_cast<int>(seat));
        for (const auto& core : seats_[seat]->cores()) {
            fabric.counters.add_core(core->view());
            for (Observer* observer : fabric.audience.all()) observer->on_core_start(core->view());
        }
    }

    void end_block(size_t seat) {
        const int number = seats_[seat]->number();
        for (const auto& core : seats_[seat]->cores()) {
            for (Observer* observer : fabric.audience.all()) observer->on_core_gone(core->view());
            fabric.uncomputed.forget(core->view());
            fabric.counters.remove_core(core->view());
            fabric.publications.forget(core->view().index);
        }
        seats_[seat].reset();
        ++fabric.steps;
        const int next = number + static_cast<int>(seats_.size());
        if (next < fabric.launch.blocks) start_block(seat, next);
    }

    template <class Visit>
    void for_each_core(Visit visit) {
        for (const auto& block : seats_) {
            if (!block) continue;
            for (const auto& core : block->cores()) visit(*core);
        }
    }

    void end_round() {
        next_seat_ = 0;
        if (std::ranges::none_of(seats_, [](const auto& block) { return block != nullptr; })) {
            fabric.outcome.kind = Outcome::Kind::Finished;
            for (Observer* observer : fabric.audience.all()) observer->on_launch_end();
        } else if (std::exchange(steps_before_round_, fabric.steps) == fabric.steps) {
            break_or_report_standstill();
        } else if (std::exchange(productive_before_round_, fabric.productive_steps) !=
                   fabric.productive_steps) {
            steps_at_last_product_ = fabric.steps;
        } else if (fabric.steps - steps_at_last_product_ > kFruitlessSteps) {
            for_each_core([this](const Core& core) {
                if (core.spinning_at() != 0) fabric.stop(std::string(kNeedsPeerDevice), core.spinning_at());
            });
        }
    }

    void break_or_report_standstill() {
        bool lifted = false;
        for_each_core([&](Core& core) { lifted |= core.lift_queue_bound(); });
        if (lifted) return;

        std::vector<BlockedPipe> blocked;
        for_each_core([&](const Core& core) { core.list_blocked(blocked); });
        for (const BlockedPipe& pipe : blocked) {
            if (pipe.waiting->opcode == isa::Opcode::Poll)
                return fabric.stop(std::string(kNeedsPeerDevice), pipe.waiting->site);
        }
        fabric.outcome.kind = Outcome::Kind::Standstill;
        for (Observer* observer : fabric.audience.all()) observer->on_standstill(blocked);
    }

    std::vector<std::unique_ptr<Block>> seats_;
    size_t next_seat_ = 0;
    bool started_ = false;
    uint64_t steps_before_round_ = 0;
    uint64_t productive_before_round_ = 0;
    uint64_t steps_at_last_product_ = 0;
};

Machine::Machine(const Target& target, const Launch& launch, GlobalMemory& gm, Program& program)
    : scheduler_(std::make_unique<Scheduler>(target, launch, gm, program)) {}

Machine::~Machine() {
    isa::simd::publish_copies();
}

void Machine::add_observer(Observer& observer) {
    scheduler_->fabric.audience.add(observer);
}

bool Machine::advance() {
    if (scheduler_->fabric.running()) scheduler_->advance();
    return scheduler_->fabric.running();
}

const Outcome& Machine::outcome() const {
    return scheduler_->fabric.outcome;
}

namespace running_core {

uint64_t call(const char* name, std::span<const abi::Operand> operands, isa::SiteId site) {
    return Core::current()->call({name, operands, site});
}

void access(const ScalarAccess& access) {
    Core::current()->access(access);
}

void stop(std::string reason, isa::SiteId site) {
    Core::current()->stop(std::move(reason), site);
}

}  // namespace running_core

}  // namespace aicsim::models
