#include "isa/transfer/transfer.hpp"

#include <memory>

#include "isa/numbers/simd.hpp"

namespace aicsim::isa {
namespace {

constexpr int64_t kShortestStreamedRun = 4096;

}  // namespace

void Transfer::add(Step step) {
    if (step.runs.empty()) return;
    step.runs = step.runs.simplified();
    step.barriers_before = barriers_;
    steps_.push_back(step);
}

Instruction Transfer::instruction(Pipe pipe) const {
    Instruction instruction{.pipe = pipe, .inner_barrier = barriers_ > 0};
    declare_accesses(instruction);
    instruction.work = work(instruction);
    if (steps_.empty()) return instruction;

    const auto self = std::make_shared<const Transfer>(*this);
    instruction.execute = [self](const Memory& memory) { self->execute(memory); };
    instruction.propagate = [self](const Memory&, Definedness& state) { self->propagate(state); };
    return instruction;
}

void Transfer::declare_accesses(Instruction& instruction) const {
    for (const Step& step : steps_) {
        const size_t first = instruction.accesses.size();
        if (step.kind == Step::Kind::Copy) {
            from_.declare(instruction, step.runs.read(from_.space, from_.address), Access::Kind::Read);
        }
        to_.declare(instruction, step.runs.written(to_.space, to_.address), atomic_.access_kind(),
                    step.kind == Step::Kind::Filler ? Access::Role::Padding : Access::Role::Data);
        for (size_t i = first; i < instruction.accesses.size(); ++i) {
            instruction.accesses[i].starts_after_barrier = step.barriers_before > 0;
            instruction.accesses[i].ends_before_barrier = step.barriers_before < barriers_;
        }
    }
}

Work Transfer::work(const Instruction& instruction) const {
    uint64_t bytes = 0;
    uint64_t bursts = 0;
    // GM sets the pace where it takes part.
    const bool paced_by_source = from_.space == Space::Gm;
    for (const Access& access : instruction.accesses) {
        if (access.writes() == paced_by_source) continue;
        bytes += access.region.bytes();
        bursts = std::max(bursts, access.region.run_count());
    }
    if (instruction.pipe == Pipe::S) return ScalarWork{static_cast<uint32_t>(2 * bytes / size_of(to_.type))};
    if (instruction.pipe == Pipe::V) {
        const auto repeats = static_cast<uint32_t>(std::max(divide_up(bytes, kRepeatBytes), bursts));
        return VectorWork{to_.type, {{.op = VectorOp::Copy, .repeats = repeats, .issues = issues_}}};
    }
    return TransferWork{.from = from_.space,
                        .to = to_.space,
                        .bytes = bytes,
                        .bursts = static_cast<uint32_t>(bursts),
                        .issues = issues_,
                        .changes_layout = changes_layout_};
}

void Transfer::execute(const Memory& memory) const {
    std::byte* to = memory.at(to_.space, to_.address);
    const std::byte* from = memory.at(from_.space, from_.address);
    const size_t element_bytes = size_of(to_.type);
    const bool loads = from_.space == Space::Gm;
    const bool streams = memory.streams && loads != (to_.space == Space::Gm) && !atomic_.operation;
    for (const Step& step : steps_) {
        if (step.kind == Step::Kind::Copy && streams && step.runs.bytes >= kShortestStreamedRun) {
            const auto copy = loads ? simd::copy_from_afar : simd::copy_past_cache;
            step.runs.for_each([&](int64_t to_offset, int64_t from_offset) {
                copy(to + to_offset, from + from_offset, static_cast<size_t>(step.runs.bytes));
            });
            continue;
        }
        if (step.kind == Step::Kind::Copy) {
            atomic_.store(step.runs, to, from);
            continue;
        }
        step.runs.for_each([&](int64_t to_offset, int64_t from_offset) {
            uint64_t bits = step.bits;
            if (step.kind == Step::Kind::Filler) std::memcpy(&bits, from + from_offset, element_bytes);
            fill_run(to_.type, to + to_offset, bits, static_cast<size_t>(step.runs.bytes) / element_bytes);
        });
    }
}

void Transfer::propagate(Definedness& definedness) const {
    for (const Step& step : steps_) {
        if (step.kind == Step::Kind::Copy) copy_definedness(definedness, step.runs, to_, from_);
    }
}

}  // namespace aicsim::isa
