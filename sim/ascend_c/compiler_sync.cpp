#include "sim/ascend_c/compiler_sync.hpp"

#include <algorithm>

namespace aicsim::sim {
namespace {

using isa::index_of;
using isa::Instruction;
using isa::Opcode;
using isa::Pipe;

template <class Counts>
void join(Counts& counts, const Counts& other) {
    for (size_t pipe = 0; pipe < counts.size(); ++pipe) counts[pipe] = std::max(counts[pipe], other[pipe]);
}

bool is_left_to_compiler(Pipe earlier, Pipe later) {
    return earlier == later ? later == Pipe::V : earlier == Pipe::S || later == Pipe::S;
}

}  // namespace

CompilerSync::CompilerSync(const models::GlobalMemory& gm, uint64_t ub_bytes)
    : gm_(gm), ub_blocks_(ub_bytes / isa::kBlockBytes) {}

// The compiler goes by tensors, so the gaps of a strided access count as used.
std::vector<CompilerSync::Span> CompilerSync::spans_of(const Instruction& instruction) {
    std::vector<Span> spans;
    for (const isa::Access& access : instruction.accesses) {
        const isa::Region& region = access.region;
        if (region.space() == isa::Space::Ub) {
            const size_t end = std::min<uint64_t>(
                ub_blocks_, region.end() / isa::kBlockBytes + (region.end() % isa::kBlockBytes != 0 ? 1 : 0));
            spans.push_back({std::min<size_t>(end, region.begin() / isa::kBlockBytes), end, access.writes()});
        } else if (region.space() == isa::Space::Gm &&
                   (access.kind != isa::Access::Kind::Atomic || instruction.pipe != Pipe::S)) {
            const size_t place =
                gm_places_.try_emplace(gm_.owner(region.begin()), ub_blocks_ + gm_places_.size())
                    .first->second;
            spans.push_back({place, place + 1, access.writes()});
        }
    }
    // Where a gather reads, or how far a compaction writes, shows only as it runs.
    if (instruction.add_indexed_accesses)
        spans.push_back({0, ub_blocks_, std::ranges::none_of(spans, &Span::writes)});
    return spans;
}

// What S has waited for precedes all that it issues later, but its own writes need a flag.
CompilerSync::Counts CompilerSync::known_to(Pipe pipe) const {
    Counts known = known_[index_of(Pipe::S)];
    join(known, known_[index_of(pipe)]);
    return known;
}

bool CompilerSync::conflicts(const std::vector<Span>& spans, Pipe earlier, Pipe later) const {
    const uint32_t done = known_to(later)[index_of(earlier)];
    if (done >= issued_[index_of(earlier)]) return false;
    const Uses& uses = uses_[index_of(earlier)];
    return std::ranges::any_of(spans, [&](const Span& span) {
        const auto is_open = [&](const std::vector<uint32_t>& latest) {
            uint32_t most = 0;
            for (size_t place = span.first; place < std::min(span.end, latest.size()); ++place)
                most = std::max(most, latest[place]);
            return most > done;
        };
        return is_open(uses.writes) || (span.writes && is_open(uses.reads));
    });
}

int CompilerSync::free_id(Pipe from, Pipe to) const {
    int id = isa::kEventIds - 1;
    for (; id > 0; --id) {
        const auto raised =
            raised_.find(models::flag_of({.opcode = Opcode::SetFlag, .pipe = from, .peer = to, .id = id}));
        if (raised == raised_.end() || raised->second.empty()) break;
    }
    return id;
}

std::vector<Instruction> CompilerSync::order(const Instruction& instruction) {
    const Pipe pipe = instruction.pipe;
    const std::vector<Span> spans = spans_of(instruction);
    std::vector<Instruction> added;
    const auto add = [&](Opcode opcode, Pipe on, Pipe peer, int id) {
        added.push_back({.opcode = opcode,
                         .pipe = on,
                         .peer = peer,
                         .hidden = true,
                         .id = id,
                         .mnemonic = "auto-sync",
                         .site = instruction.site});
    };
    for (const Pipe earlier : kPipes) {
        if (!is_left_to_compiler(earlier, pipe) || !conflicts(spans, earlier, pipe)) continue;
        if (earlier == pipe) {
            add(Opcode::Barrier, pipe, Pipe::S, 0);
        } else {
            add(Opcode::SetFlag, earlier, pipe, free_id(earlier, pipe));
            add(Opcode::WaitFlag, pipe, earlier, free_id(earlier, pipe));
        }
    }
    // The additions are noted as they are issued, and must not cover this instruction.
    pending_ = {pipe, spans};
    return added;
}

void CompilerSync::note(const Instruction& instruction) {
    const size_t pipe = index_of(instruction.pipe);
    if (instruction.opcode == Opcode::Data) {
        if (pending_) record(*std::exchange(pending_, std::nullopt));
    } else if (instruction.opcode == Opcode::Barrier) {
        known_[pipe][pipe] = issued_[pipe];
    } else if (instruction.opcode == Opcode::BarrierAll) {
        known_.fill(issued_);
    } else if (instruction.opcode == Opcode::SetFlag) {
        Counts counts = known_to(instruction.pipe);
        counts[pipe] = issued_[pipe];
        raised_[models::flag_of(instruction)].push_back(counts);
    } else if (instruction.opcode == Opcode::WaitFlag) {
        std::deque<Counts>& raised = raised_[models::flag_of(instruction)];
        if (raised.empty()) return;
        join(known_[pipe], raised.front());
        raised.pop_front();
    }
}

void CompilerSync::record(const Pending& instruction) {
    const uint32_t number = ++issued_[index_of(instruction.pipe)];
    Uses& uses = uses_[index_of(instruction.pipe)];
    for (const Span& span : instruction.spans) {
        std::vector<uint32_t>& latest = span.writes ? uses.writes : uses.reads;
        latest.resize(std::max(latest.size(), span.end));
        std::fill_n(latest.data() + span.first, span.end - span.first, number);
    }
}

}  // namespace aicsim::sim
