#include "models/execution/publications.hpp"

namespace aicsim::models {
namespace {

uint64_t line_of(const isa::Instruction& flush) {
    return flush.address - flush.address % isa::kCacheLineBytes;
}

}  // namespace

[[gnu::noinline]] void Publications::hold(int core, const isa::Region& region) {
    auto& lines = held_[core];
    region.for_each_run([&](uint64_t address, uint64_t bytes) {
        for_each_line(address, bytes, [&](uint64_t line, uint64_t mask) { lines[line] |= mask; });
    });
}

[[gnu::noinline]] bool Publications::holds(int core, const isa::Instruction& flush) const {
    const auto found = held_.find(core);
    if (found == held_.end()) return false;
    return flush.opcode == isa::Opcode::FlushCache || found->second.contains(line_of(flush));
}

[[gnu::noinline]] void Publications::flush(int core, const isa::Instruction& flush, const SignalPtr& signal) {
    auto& lines = held_[core];
    if (flush.opcode == isa::Opcode::FlushCache) {
        for (const auto& [line, mask] : std::exchange(lines, {})) publish(line, mask, false, signal);
    } else if (const auto held = lines.extract(line_of(flush))) {
        publish(held.key(), held.mapped(), false, signal);
    }
    if (lines.empty()) held_.erase(core);
}

[[gnu::noinline]] void Publications::publish(const isa::Access& access, const SignalPtr& signal) {
    access.region.for_each_run([&](uint64_t address, uint64_t bytes) {
        for_each_line(address, bytes, [&](uint64_t line, uint64_t mask) {
            publish(line, mask, access.kind == isa::Access::Kind::Atomic, signal);
        });
    });
}

void Publications::publish(uint64_t line, uint64_t mask, bool accumulates, const SignalPtr& signal) {
    std::vector<Entry>& entries = lines_[line];
    for (Entry& entry : entries) {
        const bool same_sender = entry.signal->core == signal->core && entry.signal->pipe == signal->pipe;
        if (!accumulates || same_sender) entry.mask &= ~mask;
    }
    std::erase_if(entries, [](const Entry& entry) { return entry.mask == 0; });
    entries.push_back({mask, signal});
}

[[gnu::noinline]] void Publications::collect(const isa::Region& polled, Signals& awaited) const {
    if (!may_be_polled_) throw isa::Unsupported("internal error: a poll that aicsim did not foresee");
    if (lines_.empty()) return;
    polled.for_each_run([&](uint64_t address, uint64_t bytes) {
        for_each_line(address, bytes, [&](uint64_t line, uint64_t mask) {
            const auto found = lines_.find(line);
            if (found == lines_.end()) return;
            for (const Entry& entry : found->second) {
                if ((entry.mask & mask) != 0 && std::ranges::find(awaited, entry.signal) == awaited.end()) {
                    awaited.push_back(entry.signal);
                }
            }
        });
    });
}

}  // namespace aicsim::models
