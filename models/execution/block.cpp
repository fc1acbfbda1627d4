#include "models/execution/block.hpp"

#include <fmt/format.h>

namespace aicsim::models {
namespace {

void share(const CoreView& owner, isa::Space owned, CoreView& user, isa::Space seen_as) {
    user.memory.attach(seen_as, owner.memory.at(owned, 0));
    user.owner[isa::index_of(seen_as)] = owner.actor;
}

void give_names(CoreView& view, const RunState& run, const Task& task) {
    view.name = core_name(view.kind, view.physical, run.options.devices > 1 ? view.device : -1);
    if (!run.options.takes_one_task) {
        view.full_name = fmt::format("{} (task {}, block {})", view.name,
                                     task.number.value_or(isa::index_of(view.task)), view.block);
    } else {
        const bool shares_core = view.blocks > run.target.places(view.launch);
        view.full_name = shares_core ? fmt::format("{} (block {})", view.name, view.block) : view.name;
    }
}

}  // namespace

Block::Block(RunState& run, Device& device, TaskId task, const TaskGraph::Node& node, int number, Place place,
             bool follows_own_task)
    : place_(place) {
    const auto members = place.members();
    const auto count = static_cast<int32_t>(members.size());
    const ActorRange actors{node.actors[number * count], count};
    for (int32_t i = 0; i < count; ++i) {
        const Place::Member& member = members[i];
        CoreView& view = views_.at(i);
        view = {{run.target.arch, place.kind, member.kind, number, node.task.blocks, member.subblock,
                 member.physical, actors[i], node.task.build.has_one_vector_core},
                task,
                node.task.device,
                actors,
                i > 0 ? actors[count - i] : ActorId::None,
                run.options.takes_one_task && node.actors.count == 1,
                node.task.is_drained,
                follows_own_task};
        view.at_start = Clock(actors[i], actors, node.background);
        give_names(view, run, node.task);
        view.owner.fill(ActorId::None);
        if (run.deferred) {
            run.deferred->retire(device.core(member).renew_memories());
            run.deferred->note_core_start();
        }
        device.core(member).admit(view);
    }
    if (count > 1 && run.target.cluster_shares_memories) {
        share(views_[1], isa::Space::Ub, views_[0], isa::Space::Ub);
        share(views_[2], isa::Space::Ub, views_[0], isa::Space::SecondUb);
        share(views_[0], isa::Space::L1, views_[1], isa::Space::L1);
        share(views_[0], isa::Space::L1, views_[2], isa::Space::L1);
    }
    for (int32_t i = 0; i < count; ++i) {
        const Surroundings surroundings{run, device.counters, device.core(members[i]), views_.at(i)};
        actors_.push_back(std::make_unique<Actor>(surroundings, *node.task.program));
    }
}

bool Block::ended() const {
    return std::ranges::all_of(actors_, [](const auto& actor) { return actor->ended(); });
}

}  // namespace aicsim::models
