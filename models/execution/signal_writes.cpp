#include "models/execution/signal_writes.hpp"

namespace aicsim::models {
namespace {

// A writer may be some rounds ahead of a reader that has yet to look.
constexpr ptrdiff_t kMostReplacedWrites = 4;

uint64_t line_of(const isa::Instruction& flush) {
    return flush.address - flush.address % isa::kCacheLineBytes;
}

template <class Visit>
void for_each_byte(uint64_t mask, Visit visit) {
    for (; mask != 0; mask &= mask - 1) visit(static_cast<size_t>(std::countr_zero(mask)));
}

std::byte* bytes_at(uint64_t line) {
    return reinterpret_cast<std::byte*>(line);
}

}  // namespace

void SignalWrites::Change::add(uint64_t line, uint64_t more, bool has_values) {
    if (has_values) for_each_byte(more & ~mask, [&](size_t i) { before[i] = bytes_at(line)[i]; });
    mask |= more;
}

void SignalWrites::hold(ActorId actor, const isa::Region& region) {
    auto& lines = held_[actor];
    region.for_each_run([&](uint64_t address, uint64_t bytes) {
        for_each_line(address, bytes,
                      [&](uint64_t line, uint64_t mask) { lines[line].add(line, mask, true); });
    });
}

bool SignalWrites::holds(ActorId actor, const isa::Instruction& flush) const {
    const auto found = held_.find(actor);
    if (found == held_.end()) return false;
    return flush.opcode == isa::Opcode::FlushCache || found->second.contains(line_of(flush));
}

void SignalWrites::flush(ActorId actor, const isa::Instruction& flush, const SignalPtr& signal) {
    auto& lines = held_[actor];
    if (flush.opcode == isa::Opcode::FlushCache) {
        for (const auto& [line, change] : std::exchange(lines, {})) publish(line, change, false, signal);
    } else if (const auto held = lines.extract(line_of(flush))) {
        publish(held.key(), held.mapped(), false, signal);
    }
    if (lines.empty()) held_.erase(actor);
}

void SignalWrites::publish(const isa::Access& access, const SignalPtr& signal, bool has_values) {
    access.region.for_each_run([&](uint64_t address, uint64_t bytes) {
        for_each_line(address, bytes, [&](uint64_t line, uint64_t mask) {
            Change change;
            change.add(line, mask, has_values);
            publish(line, change, access.kind == isa::Access::Kind::Atomic, signal);
        });
    });
}

void SignalWrites::publish(uint64_t line, const Change& change, bool accumulates, const SignalPtr& signal) {
    std::vector<Entry>& entries = lines_[line];
    for (Entry& entry : entries) {
        const bool same_sender = entry.signal->actor == signal->actor && entry.signal->pipe == signal->pipe;
        if (!accumulates || same_sender) entry.visible &= ~change.mask;
    }
    ptrdiff_t surplus = std::ranges::count(entries, 0U, &Entry::visible) - kMostReplacedWrites;
    std::erase_if(entries, [&](const Entry& entry) { return entry.visible == 0 && surplus-- > 0; });
    entries.push_back({change.mask, ++numbers_, signal, change});
}

template <class Visit>
void SignalWrites::for_each_entry(const isa::Region& region, Visit visit) const {
    if (lines_.empty()) return;
    region.for_each_run([&](uint64_t address, uint64_t bytes) {
        for_each_line(address, bytes, [&](uint64_t line, uint64_t mask) {
            const auto found = lines_.find(line);
            if (found == lines_.end()) return;
            for (const Entry& entry : found->second) visit(line, mask, entry);
        });
    });
}

void SignalWrites::collect(const isa::Region& polled, Signals& awaited) const {
    for_each_entry(polled, [&](uint64_t /*line*/, uint64_t mask, const Entry& entry) {
        if ((entry.visible & mask) != 0 && std::ranges::find(awaited, entry.signal) == awaited.end())
            awaited.push_back(entry.signal);
    });
}

bool SignalWrites::is_among(const Unseen& unseen, const Entry& entry) {
    const Signal& signal = *entry.signal;
    return entry.number > unseen.seen && signal.actor != unseen.reader &&
           !unseen.start.covers(signal.actor, signal.pipe, signal.epoch);
}

bool SignalWrites::has(const Unseen& unseen) const {
    bool any = false;
    for_each_entry(unseen.region, [&](uint64_t /*line*/, uint64_t mask, const Entry& entry) {
        any = any || ((entry.visible & mask) != 0 && is_among(unseen, entry));
    });
    return any;
}

void SignalWrites::without(const Unseen& unseen, const std::function<void()>& load) const {
    // For each byte, the oldest write says what was there first.
    std::map<std::byte*, std::byte> older;
    for_each_entry(unseen.region, [&](uint64_t line, uint64_t mask, const Entry& entry) {
        const bool is_unseen = is_among(unseen, entry);
        for_each_byte(entry.change.mask & mask, [&](size_t i) {
            if (is_unseen) {
                older.try_emplace(bytes_at(line) + i, entry.change.before[i]);
            } else {
                older.erase(bytes_at(line) + i);
            }
        });
    });
    for (auto& [place, byte] : older) std::swap(*place, byte);
    load();
    for (auto& [place, byte] : older) std::swap(*place, byte);
}

}  // namespace aicsim::models
