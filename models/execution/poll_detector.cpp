#include "models/execution/poll_detector.hpp"

namespace aicsim::models {
namespace {

// A loop may watch one word for each core.
constexpr size_t kWatchedWords = 128;

}  // namespace

bool PollDetector::note(const Read& read) {
    if (std::ranges::find(recent_, read) != recent_.end()) return true;
    if (recent_.size() == kWatchedWords) recent_.clear();
    recent_.push_back(read);
    return false;
}

bool PollDetector::inspect(isa::Instruction& instruction, const SignalWrites& writes) {
    using isa::Access;
    using isa::Opcode;
    if (instruction.opcode == Opcode::FlushLine) flushed_line_ = instruction.address / isa::kCacheLineBytes;
    if (instruction.opcode == Opcode::FlushCache) flushed_all_ = true;
    if (instruction.opcode != Opcode::Data || instruction.accesses.empty()) return false;

    Access& access = instruction.accesses.front();
    const bool flushed = flushed_all_ || flushed_line_ == access.region.begin() / isa::kCacheLineBytes;
    flushed_all_ = false;
    flushed_line_.reset();
    if (std::ranges::any_of(instruction.accesses, &Access::writes)) {
        recent_.clear();
        return false;
    }
    if (access.region.space() != isa::Space::Gm || (!flushed && access.kind != Access::Kind::Poll))
        return false;

    const bool repeats = note({instruction.site, access.region.begin()});
    Signals seen;
    if (access.kind != Access::Kind::Poll) writes.collect(access.region, seen);
    if (repeats || !seen.empty()) access.kind = Access::Kind::Poll;
    return repeats;
}

}  // namespace aicsim::models
