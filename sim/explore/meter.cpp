#include "sim/explore/meter.hpp"

namespace aicsim::sim {
namespace {

constexpr Effort kPerInstruction = 1500;
constexpr Effort kPerRun = 10;
constexpr uint64_t kBytesPerUnit = 4;
constexpr uint64_t kProductsPerUnit = 16;
// An access that is larger is out of bounds, and will be skipped.
constexpr uint64_t kLargestAccess = 1 << 20;

}  // namespace

void Meter::on_issue(const models::CoreView& /*core*/, const isa::Instruction& instruction) {
    effort_ += kPerInstruction;
    bool does_something = instruction.opcode != isa::Opcode::Data;
    for (const isa::Access& access : instruction.accesses) {
        does_something |= !access.region.empty();
        if (access.region.empty() || access.region.bytes() > kLargestAccess) continue;
        effort_ += access.region.bytes() / kBytesPerUnit + access.region.run_count() * kPerRun;
    }
    if (const auto* matmul = std::get_if<isa::MatmulWork>(&instruction.work)) {
        effort_ += uint64_t{matmul->m} * matmul->k * matmul->n / kProductsPerUnit;
    }
    if (does_something) {
        Visits& visits = visits_[instruction.site];
        visits.mnemonic = instruction.mnemonic;
        visits.is_indexed |= static_cast<bool>(instruction.add_indexed_accesses);
        visits.count += instruction.hidden ? 0 : 1;
    }
    if (effort_ > limit_) throw isa::Unsupported(kPastBudget);
}

}  // namespace aicsim::sim
