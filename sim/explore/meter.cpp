#include "sim/explore/meter.hpp"

#include "models/stop_cause.hpp"

namespace aicsim::sim {
namespace {

constexpr Effort kPerRun = 5;
constexpr uint64_t kComputedBytesPerUnit = 4;
constexpr uint64_t kSkippedBytesPerUnit = 128;
constexpr uint64_t kProductsPerUnit = 16;
// An access that is larger is out of bounds, and will be skipped.
constexpr uint64_t kLargestAccess = 1 << 20;

}  // namespace

void Visits::add(const Visits& more) {
    count += more.count;
    first_block = std::min(first_block, more.first_block);
    last_block = std::max(last_block, more.last_block);
    is_indexed |= more.is_indexed;
    moves_data |= more.moves_data;
    for (size_t i = 0; i < first_stores.size(); ++i) {
        if (first_stores[i] == 0) first_stores[i] = more.first_stores[i];
    }
}

Effort Meter::effort() const {
    return effort_ + checker_effort_;
}

void Meter::on_issue(const models::CoreView& core, const isa::Instruction& instruction) {
    effort_ += kEffortPerInstruction;
    const uint64_t bytes_per_unit = computes_values_ ? kComputedBytesPerUnit : kSkippedBytesPerUnit;
    bool moves_data = false;
    std::array<uint64_t, 2> stores{};
    for (const isa::Access& access : instruction.accesses) {
        if (access.region.empty()) continue;
        moves_data = true;
        if (access.writes() && access.region.space() == isa::Space::Gm) {
            has_stored_ = true;
            if (core.block < std::ssize(stores)) stores.at(core.block) = access.region.begin();
        }
        if (access.region.bytes() <= kLargestAccess)
            effort_ += access.region.bytes() / bytes_per_unit + access.region.run_count() * kPerRun;
    }
    const auto* matmul = std::get_if<isa::MatmulWork>(&instruction.work);
    if (matmul != nullptr && computes_values_)
        effort_ += uint64_t{matmul->m} * matmul->k * matmul->n / kProductsPerUnit;
    if (instruction.opcode == isa::Opcode::SetFlag || instruction.opcode == isa::Opcode::WaitFlag)
        has_wild_ids_ |= instruction.id < 0 || instruction.id >= isa::kEventIds;
    if (moves_data || instruction.opcode != isa::Opcode::Data) {
        if (instruction.site >= sites_.size()) sites_.resize(instruction.site + 1);
        Site& site = sites_[instruction.site];
        site.mnemonic = instruction.mnemonic;
        site.visits.add({instruction.hidden ? 0U : 1U, core.block, core.block,
                         static_cast<bool>(instruction.add_indexed_accesses), moves_data, stores});
    }
    if (effort() > limit_) throw models::Stop(models::StopCause::PastBudget, kPastBudget);
}

}  // namespace aicsim::sim
