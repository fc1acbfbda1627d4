#include "models/timing/device_module.hpp"

namespace aicsim::models {
namespace {

// Building a core takes longer than most kernels run, so a lone task gets only its own.
int cores_to_build(const System& system, const Target& target, isa::CoreKind kind) {
    using isa::LaunchKind;
    const LaunchKind own = kind == isa::CoreKind::Cube ? LaunchKind::Cube : LaunchKind::Vector;
    if (!system.options().takes_one_task) return target.places(own);
    const Task& task = system.task({});
    const int places = std::min(task.blocks, target.places(task.kind));
    if (task.kind != LaunchKind::Mixed) return task.kind == own ? places : 0;
    return own == LaunchKind::Cube ? places : 2 * places;
}

}  // namespace

DeviceModule::DeviceModule(const sc_core::sc_module_name& name, Replay& replay, int number,
                           const GmFactory& make_gm)
    : sc_module(name), l2_("L2", replay.chip) {
    if (make_gm) {
        gm_ = make_gm(l2_.gm);
    } else {
        auto hbm = std::make_unique<Hbm>("GM", replay.chip);
        l2_.gm.bind(hbm->target);
        gm_ = std::move(hbm);
    }
    size_t cubes = 0;
    for (const isa::CoreKind kind : {isa::CoreKind::Cube, isa::CoreKind::Vector}) {
        cubes = cores_.size();
        for (int i = 0; i < cores_to_build(replay.recorder.system(), replay.chip.target, kind); ++i) {
            const std::string label = (kind == isa::CoreKind::Cube ? "AIC" : "AIV") + std::to_string(i);
            cores_.emplace_back(label.c_str(), replay, replay.recorder.agenda(number, kind, i))
                .bus.connect(isa::Space::Gm, l2_);
        }
    }
    if (!replay.chip.target.cluster_shares_memories || cores_.size() == cubes) return;
    for (size_t cluster = 0; cluster < cubes; ++cluster) share_memories(cluster, cubes);
}

void DeviceModule::share_memories(size_t cluster, size_t cubes) {
    CoreModule& cube = cores_[cluster];
    for (const size_t lane : {0, 1}) {
        CoreModule& vector = cores_[cubes + 2 * cluster + lane];
        if (OnChipMemory* ub = vector.memory(isa::Space::Ub))
            cube.bus.connect(lane == 0 ? isa::Space::Ub : isa::Space::SecondUb, *ub);
        if (OnChipMemory* l1 = cube.memory(isa::Space::L1)) vector.bus.connect(isa::Space::L1, *l1);
    }
}

}  // namespace aicsim::models
