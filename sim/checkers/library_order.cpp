#include "sim/checkers/library_order.hpp"

#include "sim/checkers/library_scratch.hpp"

namespace aicsim::sim {
namespace {

bool are_on_one_vector_pipe(const Touch& first, const Touch& second) {
    return first.access.actor == second.access.actor && first.access.pipe == isa::Pipe::V &&
           second.access.pipe == isa::Pipe::V;
}

bool reads_earlier_turn(const Touch& first, const Touch& second) {
    return !second.cell.written && are_on_one_vector_pipe(first, second) &&
           first.access.instruction.site == second.access.instruction.site;
}

// Then each turn needs the result of the one before.
bool accumulates_in(const isa::Instruction& instruction, const isa::Region& region) {
    return std::ranges::any_of(instruction.accesses, [&](const isa::Access& access) {
        return access.writes() && access.region.overlaps(region);
    });
}

}  // namespace

Hazard LibraryOrder::review(Hazard hazard, const Touch& first, const Touch& second,
                            const models::Step& step) {
    if (calls_.of(second.access.instruction).line == 0 || calls_.of(first.access.instruction).line == 0)
        return hazard;
    if (is_twin_push(first, second, step.core)) return Hazard::TwinPush;
    if (reads_earlier_turn(first, second) && !accumulates_in(step.instruction, first.cell.region))
        early_reads_.push_back(first.cell.region);
    if (!second.cell.written || !are_on_one_vector_pipe(first, second)) return hazard;

    if (std::min(first.cell.region.begin(), second.cell.region.begin()) >= kLibraryScratchStart)
        return Hazard::None;
    // Two writes from one site may be those of two calls in a loop.
    if (first.cell.written && first.access.instruction.site == second.access.instruction.site) return hazard;
    return is_one_call(first, second) ? Hazard::None : hazard;
}

FindingLog& LibraryOrder::log_for(const Touch& first, const Touch& second, FindingLog& usual) {
    const bool is_held =
        reads_earlier_turn(first, second) && std::ranges::count(early_reads_, first.cell.region) > 0;
    return is_held ? held_[second.access.instruction.site] : usual;
}

void LibraryOrder::release(isa::SiteId reader, FindingLog& log) {
    int64_t variant = 0;
    for (Finding& held : held_[reader].take())
        log.add({isa::rule::kRace, reader, 0, --variant},
                [&](Finding& finding) { finding = std::move(held); });
}

bool LibraryOrder::is_one_call(const Touch& first, const Touch& second) {
    return calls_.are_one(first.access.instruction, second.access.instruction);
}

// Without a split both vector cores of a block store the whole slot.
bool LibraryOrder::is_twin_push(const Touch& first, const Touch& second, const models::CoreView& core) {
    return first.access.actor == core.twin && first.cell.written && second.cell.written &&
           first.cell.region == second.cell.region && calls_.of(second.access.instruction).pushes &&
           is_one_call(first, second);
}

}  // namespace aicsim::sim
