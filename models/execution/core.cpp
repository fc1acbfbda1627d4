#include "models/execution/core.hpp"

#include <fmt/core.h>

#include <bit>

#include "aicsim/ub_window.hpp"
#include "isa/control/leftovers.hpp"
#include "models/execution/call_tap.hpp"

namespace aicsim::models {
namespace {

using isa::Instruction;
using isa::Opcode;

constexpr uint64_t kTurnLength = 128;
constexpr uint64_t kLongestTurn = 64 * kTurnLength;
// Far past the device's queues, whose depth is the timing model's concern. These only bound memory.
constexpr size_t kFirstQueueBound = 1024;
constexpr size_t kLastQueueBound = 256 * 1024;

Core* running = nullptr;

bool only_fences(Opcode opcode) {
    return opcode == Opcode::Barrier || opcode == Opcode::BarrierAll || opcode == Opcode::DataBarrier ||
           opcode == Opcode::FlushLine || opcode == Opcode::FlushCache;
}

}  // namespace

Core::Core(Fabric& fabric, CoreView view)
    : fabric_(fabric),
      view_(std::move(view)),
      pipes_(fabric, view_),
      fiber_([this] { run_kernel(); }),
      calls_(fabric.launch.blocks > 1),
      queue_bound_(kFirstQueueBound),
      is_experiment_(fabric.launch.tap != nullptr || fabric.launch.additions != nullptr) {}

Core* Core::current() {
    return running;
}

void Core::run_kernel() {
    try {
        fabric_.program.run(view_);
        issue_additions(0);
        isa::report_leftover_modes(*this);
    } catch (const std::exception& error) {
        fabric_.stop(fmt::format("the kernel threw an exception: {}", error.what()), 0);
    }
}

bool Core::can_resume() const {
    if (fiber_.finished() || !fabric_.running()) return false;
    return waiting_ != nullptr ? pipes_.can_start(*waiting_, *waiting_ticket_)
                               : pipes_.queued() < queue_bound_;
}

void Core::take_turn() {
    pipes_.drain();
    if (can_resume()) {
        issued_in_turn_ = 0;
        ++fabric_.steps;
        fabric_.program.resume(view_);
        if (window_) window_->show();
        running = this;
        fiber_.resume();
        running = nullptr;
        fabric_.program.suspend(view_);
    }
    if (!ended_ && fiber_.finished() && pipes_.queued() == 0 && fabric_.running()) {
        ended_ = true;
        ++fabric_.productive_steps;
        for (Observer* observer : fabric_.audience.all())
            observer->on_core_end(view_, pipes_.scalar_knowledge());
    }
}

bool Core::lift_queue_bound() {
    if (fiber_.finished() || pipes_.queued() < queue_bound_ || queue_bound_ >= kLastQueueBound) return false;
    queue_bound_ *= 4;
    return true;
}

void Core::list_blocked(std::vector<BlockedPipe>& blocked) const {
    if (waiting_ != nullptr) blocked.push_back({&view_, waiting_, {}});
    pipes_.list_blocked(blocked);
}

[[gnu::noinline]] void Core::stop(std::string reason, isa::SiteId site) {
    fabric_.stop(std::exchange(reason, {}), site);
    while (true) fiber_.suspend();
}

void Core::mark_reached(isa::SiteId site, std::string_view mnemonic) {
    std::vector<std::string_view>& reached = fabric_.outcome.reached;
    if (site >= reached.size()) reached.resize(site + 1);
    reached[site] = mnemonic;
}

void Core::count(isa::SiteId site) {
    if (fabric_.outcome.instructions == fabric_.launch.instruction_limit) stop_at_limit(site);
    ++fabric_.outcome.instructions;
}

[[gnu::noinline]] void Core::stop_at_limit(isa::SiteId site) {
    stop(fmt::format("the launch ran past its limit of {} instructions", fabric_.outcome.instructions), site);
}

void Core::access(const running_core::ScalarAccess& access) {
    count(access.site);
    // Wider accesses are copies of structures, which are aligned as their members are.
    const bool is_scalar = access.bytes <= sizeof(uint64_t) && std::has_single_bit(access.bytes);
    const isa::Type type = access.bytes == 1   ? isa::Type::I8
                           : access.bytes == 2 ? isa::Type::I16
                           : access.bytes == 8 ? isa::Type::I64
                                               : isa::Type::I32;
    isa::Access touched{.region = {isa::Space::Gm, access.address, access.bytes},
                        .kind = access.kind,
                        .type = type,
                        .alignment = static_cast<uint16_t>(is_scalar ? access.bytes : 1),
                        .cached = true};
    if (is_experiment_) issue_additions(access.site);
    if (abi::is_in_ub_window(access.address)) access_ub(touched);
    if (CallTap* tap = fabric_.launch.tap) {
        tap->on_access(view_, touched.region.begin());
        if (tap->is_dry && touched.region.space() == isa::Space::Gm) fabric_.gm.touch(touched.region, type);
        if (tap->is_dry) return;
    }
    Instruction instruction{.mnemonic = touched.writes() ? "store" : "load", .site = access.site};
    if (touched.region.space() == isa::Space::Ub) mark_reached(access.site, instruction.mnemonic);
    instruction.accesses.push_back(touched);
    issue_as_is(instruction, false);
}

void Core::access_ub(isa::Access& access) {
    if (view_.kind == isa::CoreKind::Cube)
        throw isa::Unsupported("a cube core follows a pointer to on-chip memory");
    if (!window_) window_.emplace(view_.memory.at(isa::Space::Ub, 0), capacity(isa::Space::Ub));
    window_->show();
    access.region = {isa::Space::Ub, abi::on_chip_address(access.region.begin()), access.region.bytes()};
    access.kind = access.writes() ? isa::Access::Kind::Write : isa::Access::Kind::Read;
    access.cached = false;
}

uint64_t Core::ticks() {
    recording_.reset();
    return ++ticks_;
}

uint64_t Core::capacity(isa::Space space) const {
    return fabric_.target.capacity[isa::index_of(space)];
}

void Core::notify(isa::SiteId site, std::string_view mnemonic, const isa::Notice& notice) {
    polls_.hear(notice);
    recording_.reset();
    for (Observer* observer : fabric_.audience.all()) observer->on_notice(view_, site, mnemonic, notice);
}

// Turns end before an instruction, never after: a plain-pointer store happens once its hook has returned.
// They seldom end within scalar code, where a store and its dcci belong together.
void Core::share_the_machine(Instruction& instruction) {
    const bool spins = std::exchange(has_spun_, polls_.inspect(instruction, fabric_.publications));
    const uint64_t length = instruction.pipe == isa::Pipe::S ? kLongestTurn : kTurnLength;
    if (spins || ++issued_in_turn_ > length || pipes_.queued() >= queue_bound_) fiber_.suspend();
}

void Core::issue(Instruction&& instruction) {
    if (!KeptCall::can_hold(instruction)) recording_.reset();
    if (recording_) recording_->repeats.emplace_back(instruction);
    if (fabric_.launch.edits != nullptr && !instruction.hidden) return issue_edited(instruction, false);
    issue_as_is(instruction, false);
}

[[gnu::noinline]] void Core::issue_edited(Instruction& instruction, bool is_kept) {
    const SyncEdits* edits = fabric_.launch.edits;
    const auto edit = edits->find({instruction.site, instruction.opcode, instruction.pipe, instruction.peer});
    if (edit == edits->end()) return issue_as_is(instruction, is_kept);

    const auto issue_instead = [&](Opcode opcode, isa::Pipe pipe, isa::Pipe peer, int id) {
        Instruction substitute{.opcode = opcode,
                               .pipe = pipe,
                               .peer = peer,
                               .id = id,
                               .mnemonic = instruction.mnemonic,
                               .site = instruction.site};
        issue_as_is(substitute, false);
    };
    for (const auto& [from, to, id] : edit->second) {
        issue_instead(from == to ? Opcode::Barrier : Opcode::SetFlag, from, to, id);
        if (from != to) issue_instead(Opcode::WaitFlag, to, from, id);
    }
}

[[gnu::noinline]] void Core::issue_additions(isa::SiteId site) {
    if (fabric_.launch.additions == nullptr) return;
    for (Instruction& addition : fabric_.launch.additions->before(view_.index, site))
        issue_as_is(addition, false);
}

void Core::issue_as_is(Instruction& instruction, bool is_kept) {
    begin_issue(instruction);
    fabric_.audience.tell_issue(view_, instruction);
    hand_over(instruction, is_kept);
    while (!fabric_.running()) fiber_.suspend();
}

void Core::issue_again(Repeat& repeat) {
    if (fabric_.launch.edits != nullptr && !repeat.instruction.hidden)
        return issue_edited(repeat.instruction, true);
    begin_issue(repeat.instruction);
    fabric_.audience.tell_issue(view_, repeat);
    if (!pipes_.run_repeat(repeat)) hand_over(repeat.instruction, true);
    while (!fabric_.running()) fiber_.suspend();
}

void Core::begin_issue(Instruction& instruction) {
    share_the_machine(instruction);
    ++ticks_;
    if (!only_fences(instruction.opcode)) fabric_.outcome.did_work = true;
}

[[gnu::noinline, gnu::flatten]] void Core::hand_over(Instruction& instruction, bool is_kept) {
    Pipes::Ticket ticket = pipes_.ticket_for(instruction);
    if (instruction.pipe == isa::Pipe::S) {
        run_on_scalar(instruction, ticket);
    } else {
        pipes_.submit(instruction, is_kept, ticket);
    }
}

[[gnu::noinline]] void Core::run_on_scalar(Instruction& instruction, const Pipes::Ticket& ticket) {
    if (!pipes_.can_start(instruction, ticket)) {
        waiting_ = &instruction;
        waiting_ticket_ = &ticket;
        fiber_.suspend();
        waiting_ = nullptr;
    }
    pipes_.run(instruction, ticket);
    pipes_.drain();
}

}  // namespace aicsim::models
