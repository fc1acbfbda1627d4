#include "models/execution/actor.hpp"

#include <fmt/format.h>

#include <bit>

#include "aicsim/ub_window.hpp"
#include "isa/control/leftovers.hpp"
#include "models/execution/call_tap.hpp"
#include "models/execution/call_watcher.hpp"
#include "models/execution/kernel_library.hpp"

namespace aicsim::models {
namespace {

using isa::Instruction;
using isa::Opcode;

// Turns seldom end within scalar code, where a store and its dcci belong together.
constexpr uint64_t kTurnsOfScalarCode = 64;
// Far past the device's queues. It only bounds memory.
constexpr size_t kDeepestQueue = 128 * 1024;

Actor* running = nullptr;

bool only_fences(Opcode opcode) {
    return opcode == Opcode::Barrier || opcode == Opcode::BarrierAll || opcode == Opcode::DataBarrier ||
           opcode == Opcode::FlushLine || opcode == Opcode::FlushCache;
}

}  // namespace

Actor::Actor(const Surroundings& surroundings, Program& program)
    : at_(surroundings),
      run_(surroundings.run),
      program_(program),
      pipes_(at_),
      fiber_([this] { run_kernel(); }),
      calls_(!at_.view.is_alone),
      is_experiment_(run_.options.tap != nullptr || run_.options.additions != nullptr ||
                     run_.options.watcher != nullptr) {
    state<isa::Registers>() = at_.core.registers;
    if (at_.core.registers != isa::Registers{}) state<isa::ModeSetters>() = at_.core.setters.inherited();
    at_.counters.add_receiver(at_.core);
}

Actor::~Actor() {
    at_.counters.remove_receiver(view().actor);
    at_.core.registers = state<isa::Registers>();
    if (at_.core.registers != isa::Registers{}) at_.core.setters = state<isa::ModeSetters>();
    at_.core.release();
}

Actor* Actor::current() {
    return running;
}

void Actor::run_kernel() {
    try {
        program_.run(view());
        issue_additions(0);
        isa::report_leftover_modes(*this);
    } catch (const std::exception& error) {
        run_.stop(StopCause::Crash, fmt::format("the kernel threw an exception: {}", error.what()), 0);
    }
}

bool Actor::can_resume() const {
    if (fiber_.finished() || !run_.running()) return false;
    if (unissued_ != nullptr) return !pipes_.is_full(unissued_->pipe);
    return waiting_ == nullptr || pipes_.can_start(*waiting_, *waiting_ticket_);
}

void Actor::take_turn() {
    pipes_.drain();
    if (can_resume()) {
        issued_in_turn_ = 0;
        ++run_.steps;
        program_.resume(view());
        at_.core.show_ub_window();
        running = this;
        fiber_.resume();
        running = nullptr;
        program_.suspend(view());
    }
    if (!ended_ && fiber_.finished() && pipes_.queued() == 0 && run_.running()) {
        ended_ = true;
        ++run_.productive_steps;
        pipes_.settle_polls();
        run_.observers.tell(&Observer::on_core_end, view(), pipes_.scalar_knowledge());
    }
}

bool Actor::can_deepen_queue() const {
    return unissued_ != nullptr && pipes_.depth(unissued_->pipe) < kDeepestQueue;
}

const Instruction* Actor::stuck_poll() const {
    if (waiting_ != nullptr && waiting_->opcode == Opcode::Poll) return waiting_;
    return waiting_ == nullptr && unissued_ == nullptr && !fiber_.finished() ? pipes_.spin() : nullptr;
}

void Actor::list_blocked(std::vector<BlockedPipe>& blocked) {
    pipes_.settle_polls();
    if (const Instruction* waiting = waiting_ != nullptr ? waiting_ : stuck_poll())
        blocked.push_back({&view(), waiting, {}});
    pipes_.list_blocked(blocked);
}

void Actor::stop(StopCause cause, std::string reason, isa::SiteId site) {
    run_.stop(cause, std::exchange(reason, {}), site);
    while (true) fiber_.suspend();
}

void Actor::mark_reached(isa::SiteId site, std::string_view mnemonic) {
    std::vector<std::string_view>& reached = run_.outcome.reached;
    if (site >= reached.size()) reached.resize(site + 1);
    reached[site] =
        run_.options.library != nullptr ? run_.options.library->name_at(site, mnemonic) : mnemonic;
}

void Actor::count(isa::SiteId site) {
    if (run_.outcome.instructions == run_.options.instruction_limit) stop_at_limit(site);
    ++run_.outcome.instructions;
}

[[gnu::noinline]] void Actor::stop_at_limit(isa::SiteId site) {
    stop(StopCause::InstructionLimit,
         fmt::format("the launch ran past its limit of {} instructions", run_.outcome.instructions), site);
}

void Actor::access(const running_core::ScalarAccess& access) {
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
    if (CallTap* tap = run_.options.tap) {
        tap->on_access(view(), touched.region.begin());
        if (tap->is_dry && touched.region.space() == isa::Space::Gm) run_.gm.touch(touched.region, type);
        if (tap->is_dry) return;
    }
    Instruction instruction{.mnemonic = touched.writes() ? "store" : "load", .site = access.site};
    if (touched.region.space() == isa::Space::Ub) mark_reached(access.site, instruction.mnemonic);
    instruction.accesses.push_back(touched);
    if (run_.options.library != nullptr) adopt(instruction);
    issue_as_is(instruction);
}

void Actor::access_ub(isa::Access& access) {
    if (view().kind == isa::CoreKind::Cube)
        throw isa::Unsupported("a cube core follows a pointer to on-chip memory");
    at_.core.open_ub_window();
    access.region = {isa::Space::Ub, abi::on_chip_address(access.region.begin()), access.region.bytes()};
    access.kind = access.writes() ? isa::Access::Kind::Write : isa::Access::Kind::Read;
    access.cached = false;
}

uint64_t Actor::ticks() {
    recording_.reset();
    return ++ticks_;
}

uint64_t Actor::capacity(isa::Space space) const {
    return run_.target.capacity[isa::index_of(space)];
}

void Actor::notify(isa::SiteId site, std::string_view mnemonic, const isa::Notice& notice) {
    recording_.reset();
    if (run_.options.library != nullptr) mnemonic = run_.options.library->name_at(site, mnemonic);
    run_.observers.tell(&Observer::on_notice, view(), site, mnemonic, notice);
}

void Actor::settle() {
    if (run_.deferred) run_.deferred->settle(view().actor);
}

void Actor::issue(Instruction&& instruction) {
    if (watched_call_ != nullptr) [[unlikely]]
        run_.options.watcher->on_instruction(view(), watched_call_->operands, instruction);
    if (run_.options.library != nullptr) [[unlikely]]
        adopt(instruction);
    if (!KeptCall::can_hold(instruction)) recording_.reset();
    if (recording_) recording_->instructions.emplace_back(instruction);
    if (run_.options.edits == nullptr || !issue_substitutes(instruction)) issue_as_is(instruction);
}

[[gnu::noinline]] void Actor::adopt(Instruction& instruction) {
    for (Instruction& addition : run_.options.library->adopt(view(), instruction)) issue_as_is(addition);
}

[[gnu::noinline]] bool Actor::issue_substitutes(const Instruction& instruction) {
    const SyncEdits* edits = run_.options.edits;
    const auto edit = edits->find({instruction.site, instruction.opcode, instruction.pipe, instruction.peer});
    if (edit == edits->end() || instruction.hidden) return false;

    const auto issue_instead = [&](Opcode opcode, isa::Pipe pipe, isa::Pipe peer, int id) {
        Instruction substitute{.opcode = opcode,
                               .pipe = pipe,
                               .peer = peer,
                               .id = id,
                               .mnemonic = instruction.mnemonic,
                               .site = instruction.site};
        issue_as_is(substitute);
    };
    for (const auto& [from, to, id] : edit->second) {
        issue_instead(from == to ? Opcode::Barrier : Opcode::SetFlag, from, to, id);
        if (from != to) issue_instead(Opcode::WaitFlag, to, from, id);
    }
    return true;
}

[[gnu::noinline]] void Actor::issue_additions(isa::SiteId site) {
    if (run_.options.additions == nullptr) return;
    for (Instruction& addition : run_.options.additions->before(view().actor, site)) issue_as_is(addition);
}

[[gnu::noinline, gnu::flatten]] void Actor::issue_as_is(Instruction& instruction) {
    begin_issue(instruction);
    Decoded decoded = pipes_.decode(instruction);
    hand_over(instruction, decoded);
}

void Actor::issue_again(KeptInstruction& kept) {
    if (run_.options.edits != nullptr && issue_substitutes(kept.instruction)) return;
    begin_issue(kept.instruction);
    if (!kept.decoded) decode(kept);
    hand_over(kept.instruction, *kept.decoded);
}

[[gnu::noinline]] void Actor::decode(KeptInstruction& kept) const {
    kept.decoded = pipes_.decode(kept.instruction);
    kept.decoded->memo = &kept.memo;
}

void Actor::begin_issue(Instruction& instruction) {
    wait_to_issue(instruction);
    ++ticks_;
    if (!only_fences(instruction.opcode)) run_.outcome.did_work = true;
    run_.observers.tell_issue(view(), instruction);
}

// Turns end before an instruction, never after: a plain-pointer store happens once its hook has returned.
void Actor::wait_to_issue(Instruction& instruction) {
    const bool is_scalar = instruction.pipe == isa::Pipe::S;
    const uint64_t length = run_.turn_length * (is_scalar ? kTurnsOfScalarCode : 1);
    if (pipes_.take_repeated_look() || ++issued_in_turn_ > length) fiber_.suspend();
    if (is_scalar) return watch_for_polls(instruction);
    if (!instruction.accesses.empty()) polls_.note_work();
    if (!pipes_.is_full(instruction.pipe)) return;
    unissued_ = &instruction;
    fiber_.suspend();
    unissued_ = nullptr;
}

[[gnu::noinline]] void Actor::watch_for_polls(Instruction& instruction) {
    const bool repeats = polls_.inspect(instruction, run_.signal_writes);
    const bool polls =
        !instruction.accesses.empty() && instruction.accesses.front().kind == isa::Access::Kind::Poll;
    if (polls) pipes_.note_look(instruction, instruction.accesses.front(), repeats);
}

void Actor::hand_over(Instruction& instruction, Decoded& decoded) {
    Pipes::Ticket ticket = pipes_.ticket_for(instruction);
    if (instruction.pipe == isa::Pipe::S) {
        run_on_scalar(instruction, decoded, ticket);
    } else {
        pipes_.submit(instruction, decoded, ticket);
    }
    while (!run_.running()) fiber_.suspend();
}

[[gnu::noinline]] void Actor::run_on_scalar(Instruction& instruction, Decoded& decoded,
                                            const Pipes::Ticket& ticket) {
    if (!pipes_.can_start(instruction, ticket)) {
        waiting_ = &instruction;
        waiting_ticket_ = &ticket;
        fiber_.suspend();
        waiting_ = nullptr;
    }
    pipes_.run(instruction, decoded, ticket);
    pipes_.drain();
}

}  // namespace aicsim::models
