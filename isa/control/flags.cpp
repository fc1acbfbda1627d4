// Ordering between the pipes of one core.
#include "aicsim/options.hpp"
#include "isa/control/pipes.hpp"
#include "isa/registry.hpp"

namespace aicsim::isa {
namespace {

void lower_flag(const Call& call, Opcode opcode) {
    const auto from = pipe_operand(call, 0);
    const auto to = pipe_operand(call, 1);
    if (!from || !to) return;
    const bool sets = opcode == Opcode::SetFlag;
    call.emit({.opcode = opcode,
               .pipe = sets ? *from : *to,
               .peer = sets ? *to : *from,
               .from_event = call.option("FromEvent", false),
               .id = call.integer(2)});
}

void lower_barrier(Call& call) {
    if (call.integer(0) == PIPE_ALL) {
        call.emit({.opcode = Opcode::BarrierAll});
        return;
    }
    const auto pipe = pipe_operand(call, 0);
    if (!pipe) return;
    if (*pipe == Pipe::V && call.vector_unit() == VectorUnit::Registers) {
        call.object_to(rule::kInvalidInstruction, "a5 has no barrier on V",
                       "remove it: vector instructions are ordered among themselves on a5");
        return;
    }
    call.emit({.opcode = Opcode::Barrier, .pipe = *pipe});
}

struct DrawnEventIds {
    std::map<std::pair<int64_t, int64_t>, uint64_t> by_pipe_pair;
};

// Like the device's, the counter wraps without asking whether the id is free.
void draw_event_id(Call& call) {
    uint64_t& drawn = call.core().state<DrawnEventIds>().by_pipe_pair[{call.integer(0), call.integer(1)}];
    call.result = drawn++ % kEventIds;
}

void reject_bare_record(Call& call) {
    call.object_to(rule::kInvalidInstruction,
                   "a `RecordEvent` holds no flag to wait for, and the device compiler rejects this",
                   "keep the instruction's result in an `Event<Op::SOURCE, Op::TARGET>`");
}

void lower_mutex(const Call& call, Opcode opcode) {
    if (call.integer(2) != 0) call.unsupported("in a mode other than 0");
    if (const auto pipe = pipe_operand(call, 0))
        call.emit({.opcode = opcode, .pipe = *pipe, .id = call.integer(1)});
}

constexpr auto kA5 = Lowering::Targets::A5;
constexpr auto kInstruction = Lowering::Kind::Instruction;

const Registration kRegistered{
    {"set_flag", [](Call& call) { lower_flag(call, Opcode::SetFlag); }},
    {"wait_flag", [](Call& call) { lower_flag(call, Opcode::WaitFlag); }},
    {"pipe_barrier", lower_barrier},
    {"Event", draw_event_id, Lowering::Kind::Query},
    {"RecordEvent.Wait", reject_bare_record, Lowering::Kind::Query},
    {"get_buf", [](Call& call) { lower_mutex(call, Opcode::GetBuffer); }, kInstruction, kA5},
    {"rls_buf", [](Call& call) { lower_mutex(call, Opcode::ReleaseBuffer); }, kInstruction, kA5},
};

}  // namespace
}  // namespace aicsim::isa
