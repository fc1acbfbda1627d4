#include "models/timing/timed_system.hpp"

// The SystemC library refers to this, though only its own main() would call it.
extern "C" __attribute__((weak)) int sc_main(int /*argc*/, char* /*argv*/[]) {
    return 1;
}

namespace aicsim::models {

SimulationContext::SimulationContext() {
    sc_core::sc_curr_simcontext = own_.get();
}

SimulationContext::~SimulationContext() {
    own_.reset();
    sc_core::sc_curr_simcontext = outer_;
}

TimedSystem::TimedSystem(System& system, const Chip& chip, Timeline* timeline, const GmFactory& make_gm)
    : recorder_(system, chip), replay_(chip, recorder_, timeline) {
    for (int device = 0; device < system.options().devices; ++device)
        devices_.emplace_back(("device" + std::to_string(device)).c_str(), replay_, device, make_gm);
    if (system.options().takes_one_task) return;
    replay_.dispatcher = &dispatcher_.emplace("dispatcher", replay_);
    for (int device = 0; device < system.options().devices; ++device) {
        for (CoreModule& core : devices_[device].cores())
            dispatcher_->attach(device, core.agenda(), core.scalar);
    }
}

void TimedSystem::run() {
    if (dispatcher_) dispatcher_->wake();
    sc_core::sc_start();
    if (replay_.failure) std::rethrow_exception(replay_.failure);
    // Only the executor's last turns can be left.
    recorder_.system().run();
}

Traffic TimedSystem::traffic() const {
    Traffic total{.l1_conflict_cycles = replay_.l1_conflict_cycles};
    for (const DeviceModule& device : devices_) total.add(device.traffic());
    return total;
}

Timing TimedSystem::finish() {
    Timing timing;
    Moment end;
    Demand demand{recorder_.load()};
    std::vector<CoreLoad> loads;
    for (DeviceModule& device : devices_) {
        for (CoreModule& core : device.cores()) {
            if (!core.was_used()) continue;
            timing.cores.push_back(core.finish());
            loads.push_back(core.load());
            delay_until(end, core.scalar.end());
            for (size_t space = 0; space < isa::kSpaceCount; ++space) {
                if (const OnChipMemory* memory = core.memory(static_cast<isa::Space>(space)))
                    demand.extent[space] = std::max(demand.extent[space], memory->extent());
            }
        }
    }
    Schedule schedule = dispatcher_ ? dispatcher_->take_schedule() : Schedule();
    timing.cycles = end.cycle;
    for (const Schedule::TaskSpan& task : schedule.tasks) timing.cycles = std::max(timing.cycles, task.end);
    timing.microseconds = static_cast<double>(timing.cycles) / replay_.chip.clock_mhz;
    timing.profile =
        std::make_shared<Profile>(Profile{CriticalPath::totals(end), std::move(replay_.stalls), traffic(),
                                          demand, std::move(loads), std::move(schedule)});
    const Outcome& outcome = recorder_.system().outcome();
    if (outcome.kind == Outcome::Kind::Finished) timing.jammed_queues = outcome.jammed_queues;
    if (outcome.kind == Outcome::Kind::Finished && has_one_path(recorder_.system()))
        add_certainty(timing, replay_.chip, recorder_.specimens());
    if (replay_.timeline == nullptr) return timing;
    replay_.gm_gauge->finish();
    replay_.hbm_gauge->finish();
    if (!has_one_path(recorder_.system())) return timing;
    replay_.path.for_each_stretch(end, [&](const CriticalPath::Stretch& stretch) {
        const Activity& activity = stretch.activity;
        replay_.timeline->add_critical(
            {activity.label(), activity.pipe, activity.site, stretch.begin, stretch.end});
    });
    return timing;
}

bool has_one_path(const System& system) {
    return std::cmp_less_equal(system.task_count(), system.options().devices);
}

Timing run_timed(System& system, const Chip& chip, Timeline* timeline) {
    TimedSystem timed(system, chip, timeline);
    timed.run();
    return timed.finish();
}

}  // namespace aicsim::models
