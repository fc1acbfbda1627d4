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

void LibraryOrder::note_vector_step(const models::Step& step) {
    const isa::Instruction& instruction = step.instruction;
    // Only an intrinsic has operands that no TASSIGN placed.
    if (instruction.accesses.front().assigned_at != 0) return;
    auto& [ring, count] = pieces_[step.core.actor];
    if (count == 0 || ring[(count - 1) % ring.size()].instruction.site != instruction.site)
        ring[count++ % ring.size()] = {instruction, step.order};
    ring[(count - 1) % ring.size()].repeats += repeats_of(instruction);
}

uint64_t LibraryOrder::repeats_of_call(const PastAccess& access) {
    const auto& [ring, count] = pieces_[access.actor];
    uint64_t repeats = 0;
    for (size_t i = count; i > count - std::min(count, ring.size()); --i) {
        const Pieces::Piece& piece = ring[(i - 1) % ring.size()];
        if (calls_.are_one(piece.instruction, access.instruction)) {
            repeats += piece.repeats;
        } else if (piece.first_order < access.order) {
            break;
        } else {
            repeats = 0;
        }
    }
    return repeats;
}

// As between the two tile instructions: a long one is silent if its result is read at its own pace.
Hazard LibraryOrder::review_chain(Hazard hazard, const Touch& first, const Touch& second,
                                  const models::Step& step, uint32_t streaming_repeats) {
    const uint64_t repeats = repeats_of_call(first.access);
    if (repeats < streaming_repeats) return hazard;
    const bool feeds =
        (first.cell.written || first.access.rewritten) && (!second.cell.written || second.access.rewritten);
    // Each may have several repeats, so the distance is that between their uses of one byte.
    const auto repeats_before = [&](const Touch& touch, uint64_t own) {
        const isa::Region& bytes = touch.cell.region;
        const uint64_t shared = std::max(first.cell.region.begin(), second.cell.region.begin());
        return own * (shared - bytes.begin()) / (bytes.end() - bytes.begin());
    };
    const uint64_t own = repeats_of(step.instruction);
    const uint64_t distance =
        second.access.repeats_run - own - first.access.repeats_run + repeats_before(second, own);
    const bool is_whole = first.access.streams && first.cell.region.begin() <= second.cell.region.begin() &&
                          second.cell.region.end() <= first.cell.region.end();
    return feeds && (is_whole || 2 * distance >= streaming_repeats) ? Hazard::None : Hazard::LongVectorChain;
}

Hazard LibraryOrder::review(Hazard hazard, const Touch& first, const Touch& second, const models::Step& step,
                            uint32_t streaming_repeats) {
    if (calls_.of(second.access.instruction).line == 0 || calls_.of(first.access.instruction).line == 0)
        return hazard;
    if (is_twin_push(first, second, step.core)) return Hazard::TwinPush;
    if (are_on_one_vector_pipe(first, second) && !is_one_call(first, second))
        hazard = review_chain(hazard, first, second, step, streaming_repeats);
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
