#include "models/timing/core_module.hpp"

#include "models/execution/flags.hpp"

namespace aicsim::models {

CoreModule::CoreModule(const sc_core::sc_module_name& name, Replay& replay, CoreAgenda& agenda)
    : sc_module(name), parts_{replay, agenda, std::vector<std::unique_ptr<Flag>>(kFlagCount)} {
    scalar.bus.bind(bus.target);
    for (PipeUnit* pipe : pipes_) {
        scalar.attach(*pipe);
        pipe->bus.bind(bus.target);
    }
    for (const isa::Space space : isa::spaces_of(agenda.kind)) {
        const uint64_t capacity = replay.chip.target.capacity[isa::index_of(space)];
        if (capacity == 0) continue;
        const std::string label = "memory" + std::to_string(isa::index_of(space));
        std::unique_ptr<OnChipMemory>& memory = memories_[isa::index_of(space)];
        memory = space == isa::Space::L1
                     ? std::make_unique<L1Memory>(label.c_str(), capacity, replay.costs.memory.l1_conflict)
                     : std::make_unique<OnChipMemory>(label.c_str());
        bus.connect(space, *memory);
    }
}

CoreTime CoreModule::finish() {
    CoreTime time{.name = parts_.agenda.name};
    time.pipes[isa::index_of(isa::Pipe::S)] = scalar.time();
    for (PipeUnit* pipe : pipes_) {
        pipe->finish_trace();
        time.pipes[isa::index_of(pipe->pipe())] = pipe->time();
    }
    return time;
}

CoreLoad CoreModule::load() const {
    CoreLoad load{parts_.agenda.kind, scalar.end().cycle, {scalar.occupied()}};
    for (const PipeUnit* pipe : pipes_) load.occupied[isa::index_of(pipe->pipe())] = pipe->occupied();
    return load;
}

}  // namespace aicsim::models
