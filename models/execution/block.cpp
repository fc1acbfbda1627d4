#include "models/execution/block.hpp"

namespace aicsim::models {
namespace {

using isa::CoreKind;
using isa::Space;

constexpr uint64_t kLargestHostPage = 64 << 10;
constexpr std::array kVectorSpaces{Space::Ub};
constexpr std::array kCubeSpaces{Space::L1,   Space::L0A,     Space::L0B,    Space::L0C,
                                 Space::Bias, Space::Scaling, Space::ScaleA, Space::ScaleB};

std::vector<CoreView> cores_of(const Fabric& fabric, int block, int seat) {
    const isa::LaunchKind launch = fabric.launch.kind;
    const int per_block = isa::cores_per_block(launch);
    std::vector<CoreView> cores;
    const auto add = [&](CoreKind kind, int subblock, int physical) {
        const int index = block * per_block + static_cast<int>(cores.size());
        CoreView core{
            {fabric.target.arch, launch, kind, block, fabric.launch.blocks, subblock, physical, index},
            (kind == CoreKind::Cube ? "AIC" : "AIV") + std::to_string(physical)};
        core.owner.fill(-1);
        cores.push_back(std::move(core));
    };
    add(launch == isa::LaunchKind::Vector ? CoreKind::Vector : CoreKind::Cube, 0, seat);
    if (launch == isa::LaunchKind::Mixed) {
        add(CoreKind::Vector, 0, 2 * seat);
        add(CoreKind::Vector, 1, 2 * seat + 1);
    }
    return cores;
}

void share(const CoreView& owner, Space owned, CoreView& user, Space seen_as) {
    user.memory.attach(seen_as, owner.memory.at(owned, 0));
    user.owner[isa::index_of(seen_as)] = owner.index;
}

}  // namespace

Block::Block(Fabric& fabric, int number, int seat) : number_(number) {
    std::vector<CoreView> views = cores_of(fabric, number, seat);
    give_memories(views, fabric.target);
    if (views.size() > 1 && fabric.target.arch == isa::Arch::A5) {
        share(views[1], Space::Ub, views[0], Space::Ub);
        share(views[2], Space::Ub, views[0], Space::SecondUb);
        share(views[0], Space::L1, views[1], Space::L1);
        share(views[0], Space::L1, views[2], Space::L1);
    }
    for (CoreView& view : views) cores_.push_back(std::make_unique<Core>(fabric, std::move(view)));
}

// One mapping holds them all, since a short launch spends more time in mapping than in running.
void Block::give_memories(std::vector<CoreView>& cores, const Target& target) {
    const auto for_each_memory = [&](auto visit) {
        uint64_t offset = 0;
        for (CoreView& core : cores) {
            for (const Space space :
                 core.kind == CoreKind::Vector ? std::span<const Space>(kVectorSpaces) : kCubeSpaces) {
                const uint64_t bytes = target.capacity[isa::index_of(space)];
                if (bytes > 0) visit(core, space, offset);
                offset += isa::round_up(bytes, kLargestHostPage);
            }
        }
        return offset;
    };
    memories_.emplace(std::max(for_each_memory([](CoreView&, Space, uint64_t) {}), kLargestHostPage));
    for_each_memory([&](CoreView& core, Space space, uint64_t offset) {
        core.memory.attach(space, memories_->data() + offset);
        core.owner[isa::index_of(space)] = core.index;
    });
}

bool Block::ended() const {
    return std::ranges::all_of(cores_, [](const auto& core) { return core->ended(); });
}

}  // namespace aicsim::models
