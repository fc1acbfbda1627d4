#include "sim/program/program_time.hpp"

#include <fmt/format.h>

#include "models/execution/device.hpp"

namespace aicsim::sim {
namespace {

using models::Schedule;

struct ChainLink {
    models::TaskId task;
    uint64_t begin, end;
    bool waited_for_cores;
};

// Back from the task that ends last, through whatever held each one up.
std::vector<ChainLink> critical_chain(const Schedule& schedule) {
    std::vector<ChainLink> chain;
    const auto last = std::ranges::max_element(schedule.tasks, {}, &Schedule::TaskSpan::end);
    if (last == schedule.tasks.end()) return chain;
    std::optional task = static_cast<models::TaskId>(last - schedule.tasks.begin());
    std::vector<bool> is_on_chain(schedule.tasks.size());
    for (uint64_t until = last->end; task;) {
        const Schedule::TaskSpan& span = schedule.tasks[isa::index_of(*task)];
        // It may have given up a core long before its last block began.
        const bool is_again = is_on_chain[isa::index_of(*task)] || span.cause.cycle > until;
        const Schedule::Cause& cause = is_again ? span.first_cause : span.cause;
        is_on_chain[isa::index_of(*task)] = true;
        const uint64_t begin = cause.task ? std::min(cause.cycle, until) : 0;
        if (begin < until) chain.push_back({*task, begin, until, cause.held_cores});
        until = begin;
        task = cause.task;
    }
    std::ranges::reverse(chain);
    return chain;
}

std::vector<ProgramSummary::Cores> use_of_cores(const Schedule& schedule, uint64_t cycles, int clusters) {
    std::vector<ProgramSummary::Cores> kinds;
    for (const isa::CoreKind kind : {isa::CoreKind::Cube, isa::CoreKind::Vector}) {
        const bool is_cube = kind == isa::CoreKind::Cube;
        ProgramSummary::Cores cores{is_cube ? "AIC" : "AIV", is_cube ? clusters : 2 * clusters};
        std::set<std::pair<int, int>> used;
        for (const Schedule::CoreSpan& span : schedule.cores) {
            if (span.kind != kind) continue;
            used.emplace(span.device, span.physical);
            cores.busy_cycles += span.end - span.begin;
        }
        cores.used = static_cast<int>(used.size());
        cores.idle_cycles = cycles * cores.available - cores.busy_cycles;
        kinds.push_back(cores);
    }
    return kinds;
}

class TaskDrawing {
public:
    TaskDrawing(const DependencyGraph& graph, SourceMap& sources, int ranks)
        : graph_(graph), sources_(sources), ranks_(ranks) {}

    models::Timeline::TaskSlice slice_of(models::TaskId id, uint64_t begin, uint64_t end) {
        const SubmittedTask& task = graph_[id];
        const auto [place, is_new] = places_.try_emplace(task.site);
        if (is_new) {
            const Location& location = sources_.locate(task.site, {});
            place->second = fmt::format("{}:{}", location.file, location.line);
        }
        return {{},
                task.team != nullptr ? task.team->name : std::string_view("runtime"),
                place->second,
                task.number,
                0,
                begin,
                end};
    }

    models::Timeline::TaskSlice slice_of(const Schedule::CoreSpan& span) {
        models::Timeline::TaskSlice slice = slice_of(span.task, span.begin, span.end);
        slice.core =
            *cores_.insert(models::core_name(span.kind, span.physical, ranks_ > 1 ? span.device : -1)).first;
        slice.block = span.block;
        return slice;
    }

private:
    const DependencyGraph& graph_;
    SourceMap& sources_;
    int ranks_;
    std::map<isa::SiteId, std::string> places_;
    std::set<std::string> cores_;
};

}  // namespace

ProgramSummary summarise(const DependencyGraph& graph, const Schedule* schedule, uint64_t cycles,
                         const LoadedProgram& program, int ranks) {
    ProgramSummary summary{program.description.runtime};
    std::map<std::string_view, ProgramSummary::KernelTime> kernels;
    std::map<std::string_view, ProgramSummary::Unjudged> unjudged;
    for (const SubmittedTask& task : graph.tasks()) {
        if (task.team == nullptr) continue;
        ++summary.tasks;
        const std::string& name = task.team->name;
        if (task.was_passed_over()) {
            ++summary.passed_over;
        } else if (task.was_stepped_over()) {
            ++unjudged.try_emplace(name, ProgramSummary::Unjudged{name, task.team->obstacle->reason})
                  .first->second.tasks;
        } else {
            ProgramSummary::KernelTime& time =
                kernels.try_emplace(name, ProgramSummary::KernelTime{name}).first->second;
            ++time.tasks;
            time.blocks += task.blocks;
        }
    }
    if (schedule != nullptr) {
        for (const Schedule::CoreSpan& span : schedule->cores)
            kernels.at(graph[span.task].team->name).core_cycles += span.end - span.begin;
        for (const ChainLink& link : critical_chain(*schedule)) {
            const TaskLabel label = graph[link.task].label();
            summary.critical_chain.push_back({label, link.begin, link.end, link.waited_for_cores});
            if (const auto time = kernels.find(label.kernel); time != kernels.end())
                time->second.critical_cycles += link.end - link.begin;
        }
        summary.cores = use_of_cores(*schedule, cycles, ranks * program.chip.target.clusters);
    }
    for (const auto& [name, time] : kernels) summary.kernels.push_back(time);
    std::ranges::stable_sort(summary.kernels, std::greater{}, [](const ProgramSummary::KernelTime& time) {
        return std::pair(time.critical_cycles, time.core_cycles);
    });
    for (const auto& [name, kernel] : unjudged) summary.stepped_over.push_back(kernel);
    return summary;
}

void picture_tasks(const DependencyGraph& graph, const Schedule& schedule, SourceMap& sources,
                   Picture& picture) {
    constexpr size_t kMostTasks = 5000, kMostDependencies = 16;
    std::set<models::TaskId> critical;
    for (const ChainLink& link : critical_chain(schedule)) critical.insert(link.task);
    std::map<SourceLine, uint64_t> lines;
    // A task that runs no kernel stands for those before it.
    std::vector<std::set<uint64_t>> drawn_as;
    for (size_t index = 0; index < graph.size() && picture.tasks.size() < kMostTasks; ++index) {
        const auto id = static_cast<models::TaskId>(index);
        const SubmittedTask& task = graph[id];
        std::set<uint64_t> after;
        for (const Dependency& dependency : graph.dependencies_of(id))
            after.merge(std::set(drawn_as[isa::index_of(dependency.earlier)]));
        while (after.size() > kMostDependencies) after.erase(after.begin());
        drawn_as.push_back(task.team != nullptr ? std::set<uint64_t>{picture.tasks.size()} : after);
        if (task.team == nullptr) continue;
        const SourceLine& place = sources.locate(task.site, {});
        const auto [line, is_new] = lines.try_emplace(place, picture.lines.size());
        if (is_new) picture.lines.push_back({place.file, place.line, "submit"});
        const Schedule::TaskSpan& span = schedule.tasks[index];
        picture.tasks.push_back({task.number,
                                 task.team->name,
                                 task.rank,
                                 line->second,
                                 span.begin,
                                 span.end,
                                 critical.contains(id),
                                 {after.begin(), after.end()}});
    }
    picture.tiles.clear();
}

void draw_tasks(const DependencyGraph& graph, const Schedule& schedule, SourceMap& sources, int ranks,
                models::Timeline& timeline) {
    TaskDrawing drawing(graph, sources, ranks);
    // A task with no core passes on the last span before it.
    std::vector<const Schedule::CoreSpan*> first(graph.size()), last(graph.size());
    for (const Schedule::CoreSpan& span : schedule.cores) {
        timeline.add_task(drawing.slice_of(span));
        const size_t task = isa::index_of(span.task);
        if (first[task] == nullptr) first[task] = &span;
        if (last[task] == nullptr || span.end > last[task]->end) last[task] = &span;
    }
    for (size_t task = 0; task < graph.size(); ++task) {
        for (const Dependency& dependency : graph.dependencies_of(static_cast<models::TaskId>(task))) {
            const Schedule::CoreSpan* earlier = last[isa::index_of(dependency.earlier)];
            if (earlier == nullptr) continue;
            if (first[task] != nullptr) {
                timeline.add_dependency(drawing.slice_of(*earlier), drawing.slice_of(*first[task]));
            } else if (last[task] == nullptr || earlier->end > last[task]->end) {
                last[task] = earlier;
            }
        }
    }
    for (const ChainLink& link : critical_chain(schedule))
        timeline.add_task(drawing.slice_of(link.task, link.begin, link.end));
}

}  // namespace aicsim::sim
