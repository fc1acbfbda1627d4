// Signals between cores.
#include "isa/control/pipes.hpp"
#include "isa/registry.hpp"

namespace aicsim::isa {
namespace {

// The message is count | mode << 4 | id << 8. An id too large for its field is passed on to be reported.
void lower_signal(Call& call) {
    const auto message = static_cast<uint64_t>(call.integer(1));
    const auto mode = static_cast<uint8_t>(message >> 4 & 0x3);
    if ((message & 0xf) != 1) call.unsupported("with a count other than 1");
    if (mode > 2) call.unsupported("in mode 3");
    if (const auto pipe = pipe_operand(call, 0)) {
        call.emit({.opcode = Opcode::CrossCoreSet,
                   .pipe = *pipe,
                   .mode = mode,
                   .id = static_cast<int64_t>(message >> 8)});
    }
}

void lower_on_pipe(const Call& call, Opcode opcode) {
    if (const auto pipe = pipe_operand(call, 0))
        call.emit({.opcode = opcode, .pipe = *pipe, .id = call.integer(1)});
}

// Only a5 can stall one pipe and let the others go on.
void lower_wait(Call& call) {
    const size_t last = call.operands().size() - 1;
    if (last == 1 && call.arch() == Arch::A5) {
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
    // The address tells the device where its signal counters are; the machine has its own.
    {"set_ffts_base_addr", [](Call&) {}, Lowering::Kind::Query},
};

}  // namespace
}  // namespace aicsim::isa
