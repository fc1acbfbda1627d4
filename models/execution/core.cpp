#include "models/execution/core.hpp"

#include "models/junk.hpp"

namespace aicsim::models {
namespace {

using isa::Space;

constexpr uint64_t kLargestHostPage = 64 << 10;
constexpr size_t kMostSpareMappings = 8;

template <class Visit>
uint64_t for_each_memory(const Target& target, isa::CoreKind kind, Visit visit) {
    uint64_t offset = 0;
    for (const Space space : isa::spaces_of(kind)) {
        const uint64_t bytes = target.capacity[isa::index_of(space)];
        if (bytes > 0) visit(space, offset);
        offset += isa::round_up(bytes, kLargestHostPage);
    }
    return std::max(offset, kLargestHostPage);
}

// Exploration makes thousands of short runs, which would spend more time in mapping than in running. The list
// is never destroyed, as a host program may launch while it exits.
std::vector<std::unique_ptr<Mapping>>& spare_mappings() {
    static auto* spare = new std::vector<std::unique_ptr<Mapping>>;
    return *spare;
}

std::unique_ptr<Mapping> take_mapping(uint64_t bytes) {
    auto& spare = spare_mappings();
    const auto found = std::ranges::find(spare, bytes, &Mapping::size);
    if (found == spare.end()) return std::make_unique<Mapping>(bytes);
    std::unique_ptr<Mapping> mapping = std::move(*found);
    spare.erase(found);
    return mapping;
}

}  // namespace

Core::Core(const Target& target, isa::CoreKind kind)
    : target_(target),
      kind_(kind),
      memories_(take_mapping(for_each_memory(target, kind, [](Space, uint64_t) {}))) {}

Core::~Core() {
    if (window_ || spare_mappings().size() == kMostSpareMappings) return;
    memories_->clear();
    spare_mappings().push_back(std::move(memories_));
}

std::unique_ptr<Mapping> Core::renew_memories() {
    window_.reset();
    auto fresh = std::make_unique<Mapping>(memories_->size());
    for_each_memory(target_, kind_, [&](Space space, uint64_t offset) {
        fill_with_junk({fresh->data() + offset, target_.capacity[isa::index_of(space)]});
    });
    return std::exchange(memories_, std::move(fresh));
}

void Core::admit(CoreView& view) {
    occupant_ = &view;
    for_each_memory(target_, kind_, [&](Space space, uint64_t offset) {
        view.memory.attach(space, memories_->data() + offset);
        view.owner[isa::index_of(space)] = view.actor;
    });
    if (!view.follows_own_task) return;
    for (auto& flag : flags) flag.clear();
    for (auto& counter : counters) counter.clear();
    registers = {};
}

void Core::open_ub_window() {
    if (!window_)
        window_.emplace(occupant_->memory.at(Space::Ub, 0), target_.capacity[isa::index_of(Space::Ub)]);
    window_->show();
}

}  // namespace aicsim::models
