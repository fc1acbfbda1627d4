#include "models/execution/flags.hpp"

namespace aicsim::models {

template <class Visit>
void UnitFlags::for_each_fractal(const isa::Instruction& instruction, Visit visit) {
    for (const isa::Access& access : instruction.accesses) {
        if (access.region.space() != isa::Space::L0C || access.region.end() > kFractals * kFractalBytes)
            continue;
        if (instruction.pipe == isa::Pipe::M && !access.writes()) continue;
        access.region.for_each_run([&](uint64_t address, uint64_t bytes) {
            for (size_t i = address / kFractalBytes; i * kFractalBytes < address + bytes; ++i) visit(i);
        });
    }
}

[[gnu::noinline]] bool UnitFlags::allow(const isa::Instruction& instruction) const {
    const bool wants_full = instruction.pipe != isa::Pipe::M;
    bool allowed = true;
    for_each_fractal(instruction, [&](size_t i) {
        allowed = allowed && (!flags_.empty() && flags_[i].full) == wants_full;
    });
    return allowed;
}

void UnitFlags::collect(const isa::Instruction& instruction, Signals& awaited) const {
    if (flags_.empty()) return;
    for_each_fractal(instruction, [&](size_t i) {
        const SignalPtr& signal = flags_[i].flipped_by;
        if (signal && std::ranges::find(awaited, signal) == awaited.end()) awaited.push_back(signal);
    });
}

void UnitFlags::flip(const isa::Instruction& instruction, const SignalPtr& signal) {
    flags_.resize(kFractals);
    for_each_fractal(instruction, [&](size_t i) { flags_[i] = {instruction.pipe == isa::Pipe::M, signal}; });
}

}  // namespace aicsim::models
