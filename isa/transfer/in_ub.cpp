#include "isa/transfer/in_ub.hpp"

#include <fmt/format.h>

namespace aicsim::isa {
namespace {

// The unit works upwards, so it may write where it has already read.
bool overtakes(const Region& written, const Region& read) {
    if (!written.overlaps(read)) return false;
    const auto pitch = [](const Region& region) {
        return region.dimensions().empty() ? region.run_bytes() : region.dimensions().front().stride;
    };
    return written.begin() > read.begin() || (!written.dimensions().empty() && pitch(written) > pitch(read));
}

}  // namespace

void emit_vector_move(const Call& call, Instruction&& instruction) {
    // A copy declares its read and then its write.
    const auto& accesses = instruction.accesses;
    for (size_t i = 0; i + 1 < accesses.size(); ++i) {
        const Access& read = accesses[i];
        const Access& write = accesses[i + 1];
        if (read.writes() || !write.writes() || !overtakes(write.region, read.region)) continue;
        call.object_to(rule::kOperandOverlap,
                       fmt::format("`{}` writes to ${} over bytes of ${} that it has yet to read",
                                   call.mnemonic(), write.operand, read.operand),
                       fmt::format("assign ${} an address of its own", write.operand));
        break;
    }
    call.emit(std::move(instruction));
}

void emit_scalar_move(const Call& call, const Transfer& transfer) {
    call.emit_hidden_flag_pair(Pipe::V, Pipe::S);
    transfer.emit(call, Pipe::S);
    call.emit_hidden_flag_pair(Pipe::S, Pipe::V);
}

}  // namespace aicsim::isa
