#include "tools/runtime/launch_run.hpp"

#include <fmt/format.h>

#include <filesystem>

#include "sim/dump.hpp"
#include "sim/launch/settings.hpp"
#include "sim/simulate.hpp"
#include "sim/source/debug_source_map.hpp"
#include "tools/runtime/device.hpp"
#include "tools/runtime/launch_memory.hpp"
#include "tools/runtime/undo_log.hpp"
#include "traces/trace.hpp"

namespace aicsim::runtime {
namespace {

// The first launch writes add.json, the second add.2.json.
std::string numbered_path(const std::filesystem::path& first, int launch) {
    if (launch == 1 || first.empty()) return first;
    return std::filesystem::path(first).replace_extension(
        fmt::format("{}{}", launch, first.extension().string()));
}

// Each launch is the task of its index.
class Launches : public sim::Workload, public models::Observer {
public:
    Launches(const std::vector<OperationPtr>& launches, models::GlobalMemory& gm) : launches_(launches) {
        for (const OperationPtr& operation : launches) {
            operation->footprint = {};
            programs_.push_back(operation->launch->program(gm));
        }
    }

    [[nodiscard]] models::Task task(size_t index) const {
        const HostLaunch& launch = *launches_[index]->launch;
        return {.program = programs_[index].get(),
                .kind = launch.kernel().kind,
                .blocks = static_cast<int>(launch.blocks()),
                .build = launch.kernel().entries.build(),
                .code = static_cast<uint32_t>(index)};
    }

    void feed(models::System& system) override {
        for (size_t next = system.task_count(); next < launches_.size(); ++next) {
            std::vector<models::TaskId> dependencies;
            for (size_t earlier = 0; earlier < next; ++earlier) {
                if (depends_on(models::TaskId(next), models::TaskId(earlier)))
                    dependencies.push_back(models::TaskId(earlier));
            }
            system.submit(task(next), dependencies);
        }
    }
    [[nodiscard]] sim::TaskLabel label_of(models::TaskId id) const override {
        return {at(id).serial, at(id).name};
    }
    [[nodiscard]] std::string title_of(models::TaskId id) const override { return '`' + at(id).name + '`'; }
    [[nodiscard]] bool depends_on(models::TaskId later, models::TaskId earlier) const override {
        return later != earlier && at(earlier).is_known_to(at(later).known);
    }

    [[nodiscard]] models::Interest interest() const override {
        return {.accesses = models::Interest::Accesses::ToGm};
    }
    void on_step(const models::Step& step) override {
        for (const isa::Access& access : step.instruction.accesses) {
            if (!step.skipped && access.region.space() == isa::Space::Gm && !access.region.empty())
                at(step.core.task).footprint.add(step, access);
        }
    }

private:
    [[nodiscard]] Operation& at(models::TaskId id) const { return *launches_[isa::index_of(id)]; }

    const std::vector<OperationPtr>& launches_;
    std::vector<std::unique_ptr<models::Program>> programs_;
};

std::unique_ptr<sim::SourceMap> sources_of_several(const std::vector<OperationPtr>& launches) {
    if (launches.size() == 1) return nullptr;
    std::vector<const sim::Entry*> entries;
    for (const OperationPtr& operation : launches)
        std::ranges::copy(operation->launch->kernel().entries.all(), std::back_inserter(entries));
    return sim::make_source_map(entries);
}

}  // namespace

LaunchRun run_launches(Device& device, const std::vector<OperationPtr>& launches, bool may_undo) {
    const HostLaunch& first = *launches.front()->launch;
    const models::Chip& chip = device.chip(first.kernel().module.arch);
    const std::unique_ptr<sim::SourceMap> joint_sources = sources_of_several(launches);
    sim::SourceMap& sources = joint_sources ? *joint_sources : *first.kernel().sources;
    static int runs = 0;
    const std::string trace_path = numbered_path(device.options.trace, runs + 1);
    const auto trace = trace_path.empty() ? nullptr : traces::open_trace(trace_path, sources, chip.clock_mhz);
    const auto dump_file = sim::open_dump(numbered_path(device.options.dump, runs + 1));

    std::map<uint64_t, std::string> pointers;
    for (const OperationPtr& operation : launches)
        pointers.insert(operation->launch->pointers().begin(), operation->launch->pointers().end());
    const LaunchMemory memory(device.gm, pointers, device.allocations.has_any());
    const Guard guard(device.options.timeout);
    Launches workload(launches, device.gm);
    sim::Simulation simulation{.chip = chip,
                               .task = workload.task(0),
                               .gm = device.gm,
                               .sources = sources,
                               .timeline = trace.get(),
                               .observers = {&workload},
                               .workload = joint_sources ? &workload : nullptr,
                               .inspection = device.options.inspection};
    UndoLog undo;
    sim::InputLog inputs(device.gm);
    std::optional<sim::Dump> dump;
    if (may_undo) simulation.observers.push_back(&undo);
    if (device.journal.records()) simulation.observers.push_back(&inputs);
    if (dump_file)
        simulation.observers.push_back(&dump.emplace(*dump_file, sources, device.gm, simulation.workload));

    LaunchRun run{first.identified(sim::simulate(simulation), chip)};
    if (may_undo && run.result.stopped_for(sim::StopCause::NeedsPeer)) {
        undo.restore();
        run.was_undone = true;
        return run;
    }
    ++runs;
    for (const OperationPtr& operation : launches) operation->footprint.close();
    for (const OperationPtr& operation : std::span(launches).subspan(1))
        run.result.entry += " and " + operation->name;
    // `check` runs one kernel at a time.
    if (device.journal.records() && launches.size() == 1) run.section = first.section(inputs, {});
    if (trace) trace->finish(run.result);
    if (dump_file) dump_file->close();
    return run;
}

}  // namespace aicsim::runtime
