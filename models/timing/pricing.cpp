#include "models/timing/pricing.hpp"

#include <cmath>

namespace aicsim::models {
namespace {

using isa::Access;
using isa::Opcode;
using isa::Space;
using isa::Type;

constexpr uint32_t kFractalRows = 16;

Route route_from_l1(Space to) {
    switch (to) {
        case Space::Gm:
            return Route::L1ToGm;
        case Space::L0A:
            return Route::L1ToL0A;
        case Space::L0B:
            return Route::L1ToL0B;
        case Space::Bias:
            return Route::L1ToBias;
        case Space::Scaling:
            return Route::L1ToScaling;
        case Space::ScaleA:
        case Space::ScaleB:
            return Route::L1ToMxScale;
        default:
            return Route::UbToL1;
    }
}

Route route_from_gm(const isa::TransferWork& work) {
    switch (work.to) {
        case Space::Gm:
            return Route::GmToGm;
        case Space::Ub:
            return Route::GmToUb;
        case Space::L1:
            return work.changes_layout ? Route::GmToL1Converting : Route::GmToL1;
        default:
            return Route::GmToL0;
    }
}

Route route_of(const isa::TransferWork& work) {
    if (work.from == Space::Gm) return route_from_gm(work);
    if (work.from == work.to) return work.to == Space::Ub ? Route::UbToUb : Route::Fill;
    if (work.from == Space::L1) return route_from_l1(work.to);
    const bool from_cube = work.from == Space::L0C;
    if (work.to == Space::Gm) return from_cube ? Route::L0CToGm : Route::UbToGm;
    if (work.to == Space::L1) return from_cube ? Route::L0CToL1 : Route::UbToL1;
    return from_cube ? Route::L0CToUb : Route::UbToUb;
}

std::optional<Space> factor_of(Space to) {
    if (to == Space::L0A || to == Space::ScaleA) return Space::L0A;
    if (to == Space::L0B || to == Space::ScaleB) return Space::L0B;
    return std::nullopt;
}

uint32_t bits_of(Type type) {
    const bool packed = type == Type::PackedF4E2M1 || type == Type::PackedF4E1M2 || type == Type::PackedI4;
    return packed ? 4 : static_cast<uint32_t>(8 * isa::size_of(type));
}

enum class Sources { Single, SameBanks, Apart };

// A repeat reads 8 blocks of each source from 8 consecutive bank groups, and a group serves one read a cycle.
Sources sources_of(const isa::Instruction& instruction, const Costs::Vector& vector) {
    constexpr uint64_t kBlocks = isa::kRepeatBytes / isa::kBlockBytes;
    boost::container::small_vector<const isa::Region*, 3> sources;
    for (const Access& access : instruction.accesses) {
        if (access.kind == Access::Kind::Read && access.role == Access::Role::Data) {
            sources.push_back(&access.region);
        }
    }
    if (sources.size() != 2 || sources[0]->bytes() != sources[1]->bytes()) return Sources::Single;
    const uint64_t groups = vector.bank_groups;
    const auto group = [&](const isa::Region* region) { return region->begin() / isa::kBlockBytes % groups; };
    const uint64_t distance = (group(sources[0]) + groups - group(sources[1])) % groups;
    return std::min(distance, groups - distance) >= kBlocks ? Sources::Apart : Sources::SameBanks;
}

// Slower operations spend their time in the arithmetic, whatever the banks.
bool is_bound_by_reads(isa::VectorOp op) {
    return op == isa::VectorOp::Add || op == isa::VectorOp::Multiply || op == isa::VectorOp::Compare;
}

struct Pricer {
    const Costs& costs;
    const isa::Instruction& instruction;
    Load& load;

    Price operator()(const isa::ScalarWork& work) const {
        const double access = instruction.accesses.empty() ? 0 : costs.scalar.access;
        return {whole_cycles(std::max(1.0, access + work.operations * costs.scalar.operation))};
    }

    Price operator()(const isa::VectorWork& work) const {
        double occupancy = 0;
        double drain = 0;
        for (const isa::VectorPass& pass : work.passes) {
            const Costs::VectorOp& op = costs.vector.ops[isa::index_of(pass.op)];
            if (pass.after_barrier) occupancy += drain + costs.sync.barrier;
            const double streaming =
                stream(pass, isa::size_of(work.type) >= 4 ? op.repeat_32bit : op.repeat_16bit);
            occupancy += std::max(streaming + (pays_setup(pass, work.type) ? pass.issues * op.setup : 0),
                                  pass.issues * costs.vector.issue_minimum);
            drain = op.drain;
        }
        return {whole_cycles(std::max(1.0, occupancy)), whole_cycles(drain)};
    }

    // A comparison's set-up is the merging of its last mask bits into a block that it fills only in part.
    [[nodiscard]] bool pays_setup(const isa::VectorPass& pass, Type type) const {
        if (pass.op != isa::VectorOp::Compare && pass.op != isa::VectorOp::CompareScalar) return true;
        const uint64_t mask_bytes =
            pass.repeats / std::max(pass.issues, 1U) * isa::kRepeatBytes / bits_of(type);
        return mask_bytes % isa::kBlockBytes != 0 &&
               std::ranges::any_of(instruction.accesses, &Access::writes);
    }

    [[nodiscard]] double stream(const isa::VectorPass& pass, double per_repeat) const {
        const double conflicting = pass.repeats * per_repeat;
        if (!is_bound_by_reads(pass.op)) return conflicting;
        const double apart = conflicting / costs.vector.bank_conflict_slowdown;
        const Sources sources = sources_of(instruction, costs.vector);
        if (sources == Sources::SameBanks) load.bank_conflict_cycles += whole_cycles(conflicting - apart);
        return sources == Sources::Apart ? apart : conflicting;
    }

    Price operator()(const isa::TransferWork& work) const {
        const Costs::Transfer& route = costs.transfers[isa::index_of(route_of(work))];
        // On-chip memories move whole blocks, however short the burst.
        const uint64_t bytes = std::max(work.bytes, work.bursts * isa::kBlockBytes);
        double occupancy = static_cast<double>(bytes) / route.bytes_per_cycle + work.issues * route.setup;
        if (work.from == Space::Gm || work.to == Space::Gm) {
            occupancy = std::max(occupancy, work.issues * costs.memory.issue_minimum);
        }
        const auto factor = work.from == Space::L1 ? factor_of(work.to) : std::nullopt;
        const bool by_img2col = factor && work.changes_layout;
        const double drain = by_img2col ? costs.img2col_drain : route.drain + acknowledgement(work);
        return {whole_cycles(std::max(1.0, occupancy)), whole_cycles(drain), whole_cycles(route.minimum),
                factor};
    }

    [[nodiscard]] double acknowledgement(const isa::TransferWork& work) const {
        if (work.to != Space::Gm || work.from == Space::Gm) return 0;
        return work.from == Space::L0C ? costs.memory.fixpipe_latency : costs.memory.store_latency;
    }

    Price operator()(const isa::MatmulWork& work) const {
        const Costs::Cube& cube = costs.cube;
        const uint32_t bits = bits_of(work.type);
        const double rate = bits <= 4    ? cube.macs_4bit
                            : bits <= 8  ? cube.macs_8bit
                            : bits <= 16 ? cube.macs_16bit
                                         : cube.macs_32bit;
        const auto fractal_depth = static_cast<uint32_t>(8 * isa::kBlockBytes / bits);
        const double padded = static_cast<double>(isa::round_up(work.m, kFractalRows)) *
                              isa::round_up(work.n, kFractalRows) * isa::round_up(work.k, fractal_depth);
        const uint64_t macs = uint64_t{work.m} * work.k * work.n;
        load.cube_flops += 2 * macs;
        load.cube_cycles_at_peak += static_cast<double>(macs) / rate;
        return {whole_cycles(std::max(1.0, padded / rate + cube.setup)), whole_cycles(cube.drain)};
    }
};

[[gnu::noinline, gnu::flatten]] Price price_of_work(const Costs& costs, const isa::Instruction& instruction,
                                                    Load& load) {
    return std::visit(Pricer{costs, instruction, load}, instruction.work);
}

struct IssueCounter {
    uint32_t operator()(const isa::VectorWork& work) const {
        uint32_t issues = 0;
        for (const isa::VectorPass& pass : work.passes) issues += pass.issues;
        return issues;
    }
    uint32_t operator()(const isa::TransferWork& work) const { return work.issues; }
    uint32_t operator()(const auto& /*work*/) const { return 1; }
};

}  // namespace

uint32_t whole_cycles(double cycles) {
    return static_cast<uint32_t>(std::min(cycles + 0.5, double{UINT32_MAX}));
}

uint32_t issue_cycles(const Costs& costs, const isa::Instruction& instruction) {
    if (instruction.opcode != Opcode::Data) return whole_cycles(costs.scalar.sync_issue);
    return whole_cycles(costs.scalar.issue * std::visit(IssueCounter{}, instruction.work));
}

Price price_of(const Costs& costs, const isa::Instruction& instruction, Load& load) {
    switch (instruction.opcode) {
        case Opcode::Data:
        case Opcode::Poll:
            return price_of_work(costs, instruction, load);
        case Opcode::BarrierAll:
            return {whole_cycles(std::max({1.0, costs.sync.barrier, costs.sync.barrier_all}))};
        case Opcode::Barrier:
        case Opcode::DataBarrier:
            return {whole_cycles(std::max(1.0, costs.sync.barrier))};
        case Opcode::FlushLine:
        case Opcode::FlushCache:
            return {whole_cycles(std::max(1.0, costs.scalar.cache_flush))};
        default:
            return {};
    }
}

}  // namespace aicsim::models
