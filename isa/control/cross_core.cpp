#include "isa/control/cross_core.hpp"

#include "isa/control/pipes.hpp"
#include "isa/registry.hpp"

namespace aicsim::isa {
namespace {

struct SignalPort {
    uint64_t address = 0;
};

void set_signal_port(Call& call) {
    call.core().state<SignalPort>().address = call.integer(0);
}

void lower_signal(Call& call) {
    if (const auto pipe = pipe_operand(call, 0)) emit_signal(call, *pipe, call.integer(1));
}

void lower_on_pipe(const Call& call, Opcode opcode) {
    if (const auto pipe = pipe_operand(call, 0))
        call.emit({.opcode = opcode, .pipe = *pipe, .id = call.integer(1)});
}

// Only a5 can stall one pipe and let the others go on.
void lower_wait(Call& call) {
    const size_t last = call.operands().size() - 1;
    if (last == 1 && call.target().pipes_wait_across_cores) {
        lower_on_pipe(call, Opcode::CrossCoreWait);
    } else {
        call.emit({.opcode = Opcode::CrossCoreWait, .id = call.integer(last)});
    }
}

const Registration kRegistered{
    {"ffts_cross_core_sync", lower_signal},
    {"wait_flag_dev", lower_wait},
    {"set_intra_block", [](Call& call) { lower_on_pipe(call, Opcode::IntraBlockSet); },
     Lowering::Kind::Instruction, Lowering::Targets::A5},
    {"wait_intra_block", [](Call& call) { lower_on_pipe(call, Opcode::IntraBlockWait); },
     Lowering::Kind::Instruction, Lowering::Targets::A5},
    {"set_ffts_base_addr", set_signal_port, Lowering::Kind::Query},
};

}  // namespace

bool is_signal_port(const Call& call, uint64_t address) {
    return address != 0 && address == call.core().state<SignalPort>().address;
}

// The message is count | mode << 4 | id << 8. An id too large for its field is passed on to be reported.
void emit_signal(const Call& call, Pipe pipe, uint64_t message) {
    const auto mode = static_cast<uint8_t>(message >> 4 & 0x3);
    if ((message & 0xf) != 1) call.unsupported("with a count other than 1");
    if (mode > 2) call.unsupported("in mode 3");
    call.emit({.opcode = Opcode::CrossCoreSet,
               .pipe = pipe,
               .mode = mode,
               .id = static_cast<int64_t>(message >> 8)});
}

}  // namespace aicsim::isa
