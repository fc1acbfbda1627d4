#include "sim/checkers/library_scratch.hpp"

namespace aicsim::sim {

std::optional<isa::Region> LibraryScratch::revealed_by(const models::Step& step) {
    const isa::Instruction& instruction = step.instruction;
    if (instruction.pipe != isa::Pipe::V) return std::nullopt;
    bool reads = false;
    for (const isa::Access& access : instruction.accesses) {
        if (access.region.begin() < kLibraryScratchStart) continue;
        if (!access.writes()) {
            reads |= access.region.begin() == kLibraryScratchStart;
            continue;
        }
        if (access.region.begin() == kLibraryScratchStart)
            latest_[step.core.actor] = {instruction, access.region};
        return std::nullopt;
    }
    const auto latest = reads ? latest_.find(step.core.actor) : latest_.end();
    if (latest == latest_.end()) return std::nullopt;
    const Write& write = latest->second;
    const bool is_next_step =
        write.instruction.mnemonic != instruction.mnemonic && calls_.are_one(write.instruction, instruction);
    return is_next_step ? std::optional(write.region) : std::nullopt;
}

}  // namespace aicsim::sim
