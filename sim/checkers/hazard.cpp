#include "sim/checkers/hazard.hpp"

#include "models/execution/signal_writes.hpp"

namespace aicsim::sim {
namespace {

using isa::Pipe;
using Kind = isa::Access::Kind;
using Role = isa::Access::Role;

constexpr uint32_t kFractalSide = 16;

bool is_signal_for(const Touch& poll, const Touch& write) {
    return poll.access.kind == Kind::Poll && poll.access.actor != write.access.actor &&
           write.cell.region.bytes() <= models::SignalWrites::kLargest;
}

bool is_harmless(const Touch& a, const Touch& b) {
    const bool neither_matters = a.access.role == b.access.role &&
                                 (a.access.role == Role::HiddenScratch || a.access.role == Role::Padding);
    return neither_matters || (a.access.kind == Kind::Atomic && b.access.kind == Kind::Atomic) ||
           is_signal_for(a, b) || is_signal_for(b, a);
}

Hazard judge_after_scalar(const Touch& first, const Touch& second, const models::Step& step) {
    const bool fenced = step.start.of(first.access.actor)[models::kFencedScalar] >= first.access.epoch;
    // Whether a scalar store has reached GM is the cache checker's question.
    if (fenced || !first.cell.written || second.access.pipe == Pipe::S ||
        first.cell.region.space() == isa::Space::Gm) {
        return Hazard::None;
    }
    return second.access.pipe == Pipe::V && !second.cell.written ? Hazard::ScalarWriteThenVectorRead
                                                                 : Hazard::ScalarWriteThenOther;
}

// V starts its repeats in order. A long operand is safe in practice because each element is used that many
// repeats after it was made, and other instructions between the two keep the same distance.
Hazard judge_vector_chain(const models::Target& target, const Touch& first, const Touch& second,
                          const isa::Instruction& instruction) {
    if (!first.access.streams) {
        const uint64_t between =
            second.access.repeats_run - repeats_of(instruction) - first.access.repeats_run;
        return between >= target.streaming_repeats ? Hazard::DistantVectorChain : Hazard::Unordered;
    }
    const bool produced = first.cell.written || first.access.rewritten;
    const bool consumed = !second.cell.written || second.access.rewritten;
    return produced && consumed && first.cell.region == second.cell.region ? Hazard::None
                                                                           : Hazard::LongVectorChain;
}

Hazard judge_matmul_chain(const models::Target& target, const isa::Instruction& second) {
    const auto* matmul = std::get_if<isa::MatmulWork>(&second.work);
    if (matmul == nullptr) return Hazard::Unordered;
    if (!matmul->accumulates) return Hazard::AccumulatorRestart;
    const uint32_t fractals =
        isa::divide_up(matmul->m, kFractalSide) * isa::divide_up(matmul->n, kFractalSide);
    return fractals >= target.ordered_matmul_fractals ? Hazard::None : Hazard::Unordered;
}

}  // namespace

isa::Severity severity_of(Hazard hazard) {
    return hazard == Hazard::Unordered || hazard == Hazard::ScalarWriteThenVectorRead
               ? isa::Severity::Error
               : isa::Severity::Warning;
}

Hazard judge(const models::Target& target, const Touch& first, const Touch& second, const models::Step& step,
             const isa::Access& access) {
    if (is_harmless(first, second)) return Hazard::None;
    const PastAccess& past = first.access;
    if (step.start.covers(past.actor, past.pipe, past.epoch)) {
        return past.pipe == Pipe::S ? judge_after_scalar(first, second, step) : Hazard::None;
    }
    if (past.actor != second.access.actor || past.pipe != second.access.pipe) return Hazard::Unordered;
    if (access.starts_after_barrier && step.instruction.inner_barrier) return Hazard::None;
    if (past.pipe == Pipe::V) return judge_vector_chain(target, first, second, step.instruction);
    if (past.pipe == Pipe::M) return judge_matmul_chain(target, step.instruction);
    if (access.region.space() == isa::Space::Scaling && !access.writes()) return Hazard::ScalingThenUse;
    // Only a wait for GM is known to let a later transfer overtake.
    if (past.stays_on_chip && access.writes()) return Hazard::OnChipOverwrite;
    return Hazard::Unordered;
}

}  // namespace aicsim::sim
