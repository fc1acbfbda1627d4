#include "isa/control/pipes.hpp"

#include <fmt/format.h>

#include "aicsim/options.hpp"

namespace aicsim::isa {

std::optional<Pipe> pipe_operand(const Call& call, size_t index) {
    const int64_t number = call.integer(index);
    switch (number) {
        case PIPE_S:
            return Pipe::S;
        case PIPE_V:
            return Pipe::V;
        case PIPE_M:
            return Pipe::M;
        case PIPE_MTE1:
            return Pipe::Mte1;
        case PIPE_MTE2:
            return Pipe::Mte2;
        case PIPE_MTE3:
            return Pipe::Mte3;
        case PIPE_FIX:
            return Pipe::Fix;
        case PIPE_ALL:
            call.object_to(rule::kInvalidInstruction,
                           fmt::format("`{}` needs one pipe, not PIPE_ALL", call.mnemonic()),
                           "name the pipe, after `pipe_barrier(PIPE_ALL)` if all of them must have finished");
            return std::nullopt;
        default:
            call.object_to(rule::kInvalidInstruction,
                           fmt::format("{} has no pipe number {}", name(call.arch()), number));
            return std::nullopt;
    }
}

}  // namespace aicsim::isa
