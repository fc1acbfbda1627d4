#include "sim/launch/ranks.hpp"

#include <fmt/format.h>

#include "sim/launch/comm_context.hpp"

namespace aicsim::sim {
namespace {

// As HCCL gives by default.
constexpr uint64_t kWindowBytes = 200 << 20;

void require_equal_sizes(const Binding& first, const Binding& other) {
    for (const auto& [slot, path] : first.inputs().files) {
        if (first.header(slot) != nullptr && first.header(slot)->shape != other.header(slot)->shape)
            throw std::runtime_error(fmt::format("the files {} must have one shape for all ranks", path));
    }
}

}  // namespace

Ranks::Ranks(const Signature& signature, const Inputs& inputs, models::GlobalMemory& gm,
             std::optional<int> count)
    : gm_(gm) {
    if (!count) {
        bindings_.emplace_back(signature, inputs, gm);
        return;
    }
    gm.make_room_for_many();
    std::vector<const models::Buffer*> windows, contexts;
    for (int rank = 0; rank < *count; ++rank) {
        contexts.push_back(&allocate_comm_context(gm, rank));
        windows.push_back(&gm.allocate(fmt::format("window (rank {})", rank), kWindowBytes));
        bindings_.emplace_back(signature, inputs, gm, Rank{rank, contexts.back()});
        require_equal_sizes(bindings_.front(), bindings_.back());
    }
    for (int rank = 0; rank < *count; ++rank) fill_comm_context(gm, *contexts[rank], rank, windows);
}

void Ranks::save(size_t slot, const std::string& path, const std::vector<uint64_t>& shape) {
    for (int rank = 0; rank < (differs_by_rank(path) ? std::ssize(bindings_) : 1); ++rank)
        bindings_[rank].save(slot, path_for_rank(path, rank), shape);
}

void Ranks::on_issue(const models::CoreView& core, const isa::Instruction& instruction) {
    for (const isa::Access& access : instruction.accesses) {
        const models::Buffer* buffer =
            access.region.space() == isa::Space::Gm ? gm_.owner(access.region.begin()) : nullptr;
        for (int rank = 0; buffer != nullptr && rank < std::ssize(bindings_); ++rank) {
            if (rank == core.device && access.kind != isa::Access::Kind::Poll) continue;
            if (const auto slot = bindings_[rank].slot_of(*buffer)) shared_slots_.insert(*slot);
        }
    }
}

Arguments arguments_for_ranks(const Signature& signature, const Settings& settings) {
    Arguments arguments;
    for (const Slot& slot : signature.slots) {
        if (settings.ranks && counts_ranks(slot))
            arguments.emplace_back(slot.name, std::to_string(*settings.ranks));
        if (settings.ranks && names_own_rank(slot)) arguments.emplace_back(slot.name, kOwnRank);
    }
    arguments.insert(arguments.end(), settings.args.begin(), settings.args.end());
    return arguments;
}

}  // namespace aicsim::sim
