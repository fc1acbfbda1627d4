#include "sim/fix/additions.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace aicsim::sim {
namespace {

using isa::name;
using isa::Opcode;

Calls spelled_calls(const Addition& addition, const KernelTexts& texts) {
    Calls calls;
    for (const SyncCall& call : addition.calls) calls.push_back(call.spelled(texts.is_in_ascend_c()));
    return calls;
}

isa::Instruction instruction_of(const SyncCall& call) {
    const bool waits = call.opcode == Opcode::WaitFlag;
    const bool is_flag = waits || call.opcode == Opcode::SetFlag;
    return {.opcode = call.opcode,
            .pipe = waits ? call.to : call.from,
            .peer = waits     ? call.from
                    : is_flag ? call.to
                              : isa::Pipe::S,
            .id = call.id,
            .mnemonic = waits     ? "wait_flag"
                        : is_flag ? "set_flag"
                                  : "pipe_barrier"};
}

}  // namespace

std::string SyncCall::spelled(bool in_ascend_c) const {
    if (opcode == Opcode::Barrier || opcode == Opcode::BarrierAll) {
        const std::string_view pipe = opcode == Opcode::Barrier ? name(from) : "ALL";
        return in_ascend_c ? fmt::format("AscendC::PipeBarrier<PIPE_{}>();", pipe)
                           : fmt::format("pipe_barrier(PIPE_{});", pipe);
    }
    const bool sets = opcode == Opcode::SetFlag;
    if (in_ascend_c)
        return fmt::format("AscendC::{}Flag<AscendC::HardEvent::{}_{}>(EVENT_ID{});", sets ? "Set" : "Wait",
                           name(from), name(to), id);
    return fmt::format("{}_flag(PIPE_{}, PIPE_{}, EVENT_ID{});", sets ? "set" : "wait", name(from), name(to),
                       id);
}

Insertions Addition::insertions(KernelTexts& texts) const {
    return (side == Side::Before ? insert_before : insert_after)(file, texts.tokens(file), statement,
                                                                 spelled_calls(*this, texts));
}

std::string Addition::description(KernelTexts& texts) const {
    const bool is_before = side == Side::Before;
    const int line = texts.tokens(file)[is_before ? statement.tokens.begin : statement.tokens.end - 1].line;
    return fmt::format("add `{}` {} line {}", fmt::join(spelled_calls(*this, texts), " "),
                       is_before ? "before" : "after", line);
}

const std::vector<AdditionsInRun::Place>& AdditionsInRun::places_of(isa::SiteId site) {
    const auto [known, is_new] = places_.try_emplace(site, additions_.size(), Place::Outside);
    if (!is_new || site == 0) return known->second;
    const std::vector<Caller> frames = sources_.frames_of_site(site);
    for (size_t i = 0; i < additions_.size(); ++i) {
        const Addition& addition = additions_[i];
        const Tokens& tokens = texts_.tokens(addition.file);
        const Token& first = tokens[addition.follows_from.value_or(addition.statement.tokens.begin)];
        const Token& last = tokens[addition.statement.tokens.end - 1];
        for (const Caller& frame : frames) {
            const std::pair at(frame.line, frame.column);
            if (frame.file != addition.file || at < std::pair(first.line, first.column) ||
                at > std::pair(last.line, last.column))
                continue;
            known->second[i] = &frame == frames.data() ? Place::InStatement : Place::InCallee;
            break;
        }
    }
    return known->second;
}

std::vector<isa::Instruction> AdditionsInRun::before(isa::ActorId actor, isa::SiteId site) {
    const std::vector<Place>& places = places_of(site);
    std::vector<isa::SiteId>& entered_at = entered_at_.try_emplace(actor, additions_.size()).first->second;
    std::vector<isa::Instruction> left, entered;
    for (size_t i = 0; i < additions_.size(); ++i) {
        const Addition& addition = additions_[i];
        // A plain statement that is all of a loop's body begins again without being seen to end.
        const bool repeats = site == entered_at[i] && places[i] == Place::InStatement &&
                             !addition.statement.is_compound && !addition.follows_from;
        const bool leaves = entered_at[i] != 0 && (places[i] == Place::Outside || repeats);
        const bool enters = places[i] != Place::Outside && (entered_at[i] == 0 || repeats);
        const isa::SiteId anchor = leaves ? entered_at[i] : site;
        if (leaves || enters) entered_at[i] = enters ? site : 0;
        const bool is_before = addition.side == Addition::Side::Before;
        if (is_before ? !enters : !leaves) continue;
        for (const SyncCall& call : addition.calls)
            (is_before ? entered : left).emplace_back(instruction_of(call)).site = anchor;
    }
    std::ranges::move(entered, std::back_inserter(left));
    return left;
}

}  // namespace aicsim::sim
