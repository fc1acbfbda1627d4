#include "models/execution/stuck_polls.hpp"

#include <numeric>

namespace aicsim::models {
namespace {

constexpr uint64_t kCountedAnswers = 1024;
constexpr int kTurnsForAnAnswer = 4;
constexpr uint64_t kQuietSteps = 10'000;
constexpr uint64_t kMostTrialSteps = 2'000'000;

std::vector<std::byte> bytes_in(const isa::Region& region) {
    std::vector<std::byte> bytes;
    region.for_each_run([&](uint64_t address, uint64_t count) {
        const auto* first = reinterpret_cast<const std::byte*>(address);
        bytes.insert(bytes.end(), first, first + count);
    });
    return bytes;
}

template <class Source>
void fill(const isa::Region& region, Source byte_at) {
    size_t offset = 0;
    region.for_each_run([&](uint64_t address, uint64_t count) {
        for (std::byte& byte : std::span(reinterpret_cast<std::byte*>(address), count))
            byte = byte_at(offset++);
    });
}

// What polls are known to wait for: a small count, a bit, or all bits.
std::vector<uint64_t> likely_answers() {
    std::vector<uint64_t> answers(kCountedAnswers);
    std::iota(answers.begin(), answers.end(), 0);
    for (uint64_t bit = kCountedAnswers; bit != 0; bit <<= 1U)
        answers.insert(answers.end(), {bit, 2 * bit - 1});
    return answers;
}

}  // namespace

Standstill::Standstill(std::span<Actor* const> actors) : actors_(actors) {
    for (Actor* actor : actors) actor->list_blocked(blocked_);
    for (BlockedPipe& pipe : blocked_) {
        pipe.waiting = &copies_.emplace_back(*pipe.waiting);
        if (pipe.waiting->opcode != isa::Opcode::Poll) continue;
        Actor* actor = *std::ranges::find(actors, pipe.core, [](const Actor* one) { return &one->view(); });
        const isa::Access& watched = pipe.waiting->accesses.front();
        polls_.push_back({&pipe, actor, watched, bytes_in(watched.region)});
    }
    for (BlockedPipe& pipe : blocked_) {
        if (polls_.empty()) break;
        for (const isa::Instruction*& queued : pipe.queued_behind) queued = &copies_.emplace_back(*queued);
    }
}

const BlockedPipe* Standstill::unanswered_poll(RunState& run) {
    const Outcome outcome = run.outcome;
    run.observers.mute(true);
    for (const Poll& poll : polls_) {
        if (actors_.size() == 1 || !run.running()) break;
        if (poll.pipe->writer != ActorId::None) continue;
        if (let_through(poll)) run_on(run);
    }
    run.observers.mute(false);
    run.outcome = outcome;
    const auto open =
        std::ranges::find(polls_, ActorId::None, [](const Poll& poll) { return poll.pipe->writer; });
    return open != polls_.end() ? open->pipe : nullptr;
}

// Only the poll's own core sees the answer.
bool Standstill::let_through(const Poll& poll) {
    const size_t width = isa::size_of(poll.watched.type);
    const auto is_stuck = [&] {
        const isa::Instruction* waiting = poll.actor->stuck_poll();
        return waiting != nullptr && waiting->site == poll.pipe->waiting->site &&
               waiting->accesses.front().region == poll.watched.region;
    };
    for (const uint64_t answer : likely_answers()) {
        fill(poll.watched.region,
             [&](size_t offset) { return static_cast<std::byte>(answer >> offset % width * 8); });
        for (int turn = 0; turn < kTurnsForAnAnswer && is_stuck(); ++turn) poll.actor->take_turn();
        fill(poll.watched.region, [&](size_t offset) { return poll.stuck_bytes[offset]; });
        note_writer(*poll.actor);
        if (!is_stuck()) return true;
    }
    return false;
}

void Standstill::run_on(RunState& run) {
    const uint64_t first_step = run.steps;
    for (uint64_t productive_at = run.steps; run.running() && run.steps - first_step < kMostTrialSteps;) {
        const uint64_t steps = run.steps;
        const uint64_t productive = run.productive_steps;
        for (Actor* actor : actors_) {
            actor->take_turn();
            note_writer(*actor);
        }
        if (run.productive_steps != productive) productive_at = run.steps;
        if (run.steps == steps || run.steps - productive_at > kQuietSteps) return;
    }
}

// A core that clears its own signal answers nobody.
void Standstill::note_writer(const Actor& writer) {
    for (Poll& poll : polls_) {
        if (poll.pipe->writer != ActorId::None) continue;
        std::vector<std::byte> now = bytes_in(poll.watched.region);
        if (now == poll.stuck_bytes) continue;
        if (poll.actor != &writer) poll.pipe->writer = writer.view().actor;
        poll.stuck_bytes = std::move(now);
    }
}

}  // namespace aicsim::models
