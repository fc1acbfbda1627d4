#include "models/execution/poll_detector.hpp"

namespace aicsim::models {
namespace {

using isa::Access;
using isa::Opcode;

// A loop may watch one word for each core.
constexpr size_t kWatchedWords = 128;

}  // namespace

bool PollDetector::inspect(isa::Instruction& instruction, const Publications& publications) {
    if (instruction.opcode == Opcode::FlushLine) flushed_line_ = instruction.address / isa::kCacheLineBytes;
    if (instruction.opcode == Opcode::FlushCache) flushed_all_ = true;
    if (instruction.opcode != Opcode::Data || instruction.accesses.empty()) return false;

    Access& access = instruction.accesses.front();
    const bool flushed = flushed_all_ || flushed_line_ == access.region.begin() / isa::kCacheLineBytes;
    flushed_all_ = false;
    flushed_line_.reset();
    if (instruction.pipe != isa::Pipe::S || std::ranges::any_of(instruction.accesses, &Access::writes)) {
        recent_.clear();
        spinning_at_ = 0;
        return false;
    }
    if (access.region.space() != isa::Space::Gm || (!flushed && access.kind != Access::Kind::Poll))
        return false;

    const Read read{instruction.site, access.region.begin()};
    const bool repeats = std::ranges::find(recent_, read) != recent_.end();
    if (!repeats) {
        if (recent_.size() == kWatchedWords) recent_.clear();
        recent_.push_back(read);
    }
    Signals seen;
    if (access.kind != Access::Kind::Poll) publications.collect(access.region, seen);
    if (repeats || !seen.empty()) access.kind = Access::Kind::Poll;
    spinning_at_ = repeats ? instruction.site : 0;
    return repeats;
}

}  // namespace aicsim::models
