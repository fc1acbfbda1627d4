#include "sim/program/program_run.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "sim/dump.hpp"
#include "sim/finding_lines.hpp"
#include "sim/launch/muted_output.hpp"
#include "sim/program/missing_edge.hpp"
#include "sim/program/program_record.hpp"
#include "sim/program/program_time.hpp"
#include "sim/program/program_workload.hpp"
#include "sim/program/simpler_records.hpp"
#include "sim/simulate.hpp"
#include "sim/source/debug_source_map.hpp"
#include "sim/values/witnesses.hpp"

namespace aicsim::sim {
namespace {

class ProgramRun {
public:
    ProgramRun(LoadedProgram& program, const ProgramOptions& options, const Arguments& changes = {})
        : program_(program),
          options_(options),
          inputs_(program.description, program.settings, changes, gm_),
          workload_(program, inputs_, gm_, [this](int rank, RankRuntime& runtime) {
              runtime.dropped_edges = options_.dropped_edges;
              if (options_.only_task && options_.only_task->rank == rank)
                  runtime.last_number = options_.only_task->number;
          }) {
        if (!program.settings.compute_values && !options.saves.empty())
            throw std::runtime_error("--save needs --values on");
        inputs_.check_savable(options.saves);
        gm_.limit_filled_bytes(program.settings.limits.mebibytes << 20U);
    }

    KernelResult run_all(bool timed) {
        Simulation whole = simulation();
        whole.timed = timed;
        whole.workload = &workload_;
        whole.options.devices = inputs_.ranks();
        if (!program_.settings.compute_values || program_.has_unusable_kernel())
            whole.observers.push_back(&workload_);
        InputLog read(gm_);
        if (!options_.record.empty()) whole.observers.push_back(&read);
        KernelResult result = simulate_and_dump(whole);
        if (!options_.record.empty())
            write_record(options_.record, record_tasks(graph(), read, program_.settings));
        result.explanation.reset();
        result.ranks = inputs_.ranks();
        for (const RankRuntime& runtime : workload_.runtimes()) {
            for (const auto& [site, use] : runtime.late_uses())
                result.findings.insert(result.findings.begin(), finding_of(use));
        }
        group_by_missing_edge(graph(), result.findings);
        // Only a kernel can run alone.
        for (Finding& finding : result.findings) {
            if (finding.task_id && graph()[*finding.task_id].team == nullptr)
                finding.command = options_.command;
        }
        if (!result.obstacle || result.stopped_for(StopCause::NothingRan))
            result.obstacle = obstacle_of_ended_run();
        if (const auto* failure = workload_.failure()) result.obstacle = obstacle_of(*failure);
        report_time(result);
        if (!result.obstacle && program_.settings.compute_values && options_.experiment == nullptr)
            inputs_.save(options_.saves);
        return result;
    }

    KernelResult run_one(const TaskLabel& wanted) {
        if (wanted.rank >= inputs_.ranks())
            throw std::runtime_error(fmt::format("the program has no rank {}", wanted.rank));
        const RankRuntime& runtime = run_up_to(wanted);
        SubmittedTask task(runtime.kept_back->first, runtime.setting());
        if (task.team == nullptr)
            throw std::runtime_error(fmt::format("task {} runs no kernel", wanted.number));
        if (task.team->obstacle != nullptr) throw CompileError(*task.team->obstacle);

        Simulation alone = simulation();
        alone.task = task.as_task();
        alone.task.device = 0;
        const std::unique_ptr<SourceMap> own_sites = make_source_map(task.team->entries.all());
        KernelResult result = simulate_and_dump(alone);
        std::erase_if(result.coverage.unreached,
                      [&](const SourceLine& line) { return !own_sites->instruction_sites().contains(line); });
        result.entry = fmt::format("task {}, {}", wanted.number, task.team->name);
        result.core = isa::name(task.team->kind);
        result.blocks = task.blocks;
        for (Finding& finding : result.findings) {
            finding.task = task.label();
            finding.locations.push_back(cite(task.site, fmt::format("submits task {}", task.number)));
        }
        if (task.was_passed_over())
            result.obstacle = {.reason = "the task's predicate is false, so it does not run",
                               .cause = StopCause::NothingRan};
        if (!result.obstacle && !options_.saves.empty()) inputs_.save(options_.saves);
        return result;
    }

    [[nodiscard]] Arguments other_inventions() { return inputs_.other_inventions(); }

private:
    [[nodiscard]] const DependencyGraph& graph() const { return workload_.graph(); }

    [[nodiscard]] Location cite(isa::SiteId site, std::string label) const {
        Location location = program_.sources->locate(site, {});
        location.label = std::move(label);
        return location;
    }

    Simulation simulation() {
        const Settings& settings = program_.settings;
        return {.chip = program_.chip,
                .options = {.instruction_limit = settings.limits.instructions.value_or(
                                models::SystemOptions().instruction_limit),
                            .compute_values = settings.compute_values,
                            .makes_up_values = !settings.compute_values},
                .gm = gm_,
                .sources = *program_.sources,
                .runtime = simpler::kRuntime,
                .timeline = options_.timeline};
    }

    KernelResult simulate_and_dump(Simulation simulation) {
        simulation.inspection = options_.inspection;
        simulation.experiment = options_.experiment;
        std::optional<Dump> dump;
        if (options_.dump != nullptr)
            simulation.observers.push_back(
                &dump.emplace(*options_.dump, *program_.sources, gm_, simulation.workload));
        return simulate(simulation);
    }

    const RankRuntime& run_up_to(const TaskLabel& wanted) {
        const MutedOutput muted;
        Simulation before = simulation();
        before.workload = &workload_;
        before.options.devices = inputs_.ranks();
        std::optional<Obstacle> obstacle = run_unchecked(before);
        const RankRuntime& runtime = workload_.runtimes().at(wanted.rank);
        if (workload_.is_ready(runtime)) return runtime;
        if (const auto* failure = workload_.failure()) obstacle = obstacle_of(*failure);
        throw CompileError({fmt::format("the program does not get as far as task {}", wanted.number),
                            obstacle ? obstacle->reason : ""});
    }

    [[nodiscard]] Finding finding_of(const RankRuntime::LateUse& use) const {
        const SubmittedTask& task = graph()[use.task];
        return {
            .rule = std::string(isa::rule::kTaskRace),
            .message = fmt::format("{} uses `{}` after its scope has ended", workload_.title_of(use.task),
                                   use.output->buffer->name),
            .locations = {cite(task.site, "used here"), cite(use.output->created_at, "allocated here")},
            .notes = {"the runtime gives the memory of an ended scope to later tasks, and nothing orders "
                      "those against this"},
            .fix = use.output->scope_begins_at == 0
                       ? "pass the tensor from the host, as it must outlive a call of the orchestration"
                       : fmt::format(
                             "allocate the tensor with alloc_tensors before the scope that begins on line {}",
                             cite(use.output->scope_begins_at, {}).line),
            .count = use.count,
            .task = task.label(),
            .task_id = use.task};
    }

    [[nodiscard]] Obstacle obstacle_of(const Orchestration::Failure& failure) const {
        Obstacle obstacle{.reason = failure.reason, .cause = failure.cause};
        if (const Location location = cite(failure.site, {}); location.line != 0)
            obstacle.location = location;
        // Where on its line a loop was interrupted is a matter of chance.
        if (obstacle.location && failure.cause == StopCause::Spin)
            obstacle.location->column = obstacle.location->length = 0;
        return obstacle;
    }

    [[nodiscard]] std::optional<Obstacle> obstacle_of_ended_run() const {
        const std::deque<SubmittedTask>& tasks = graph().tasks();
        if (const auto first = std::ranges::find_if(tasks, &SubmittedTask::was_stepped_over);
            first != tasks.end()) {
            Obstacle obstacle = *first->team->obstacle;
            obstacle.task = first->label();
            return obstacle;
        }
        if (const isa::SiteId site = workload_.first_made_up_value(); site != 0) {
            return Obstacle{
                .reason = "the program went on with a made-up value, since --values off skipped the real one",
                .location = cite(site, "first here"),
                .cause = StopCause::Unsupported};
        }
        for (const TaskPair& edge : options_.dropped_edges) {
            const auto has_it = [&](const RankRuntime& runtime) {
                return runtime.edges_found.contains(edge);
            };
            if (std::ranges::none_of(workload_.runtimes(), has_it))
                return Obstacle{.reason =
                                    fmt::format("--without-edge: there is no edge from task {} to task {}",
                                                edge.first, edge.second)};
        }
        const auto is_boundary = [](const SubmittedTask& task) {
            return task.kind == TaskRequest::Kind::Boundary;
        };
        if (std::ranges::all_of(tasks, is_boundary))
            return Obstacle{.reason = "the orchestration submitted no task", .cause = StopCause::NothingRan};
        return std::nullopt;
    }

    void report_time(KernelResult& result) const {
        const models::Schedule* schedule = result.timing ? &result.timing->profile->schedule : nullptr;
        if (schedule != nullptr && options_.timeline != nullptr)
            draw_tasks(graph(), *schedule, *program_.sources, inputs_.ranks(), *options_.timeline);
        if (schedule != nullptr && !options_.records_folder.empty())
            write_simpler_records(options_.records_folder, graph(), *schedule, program_, inputs_.ranks());
        const bool is_timed = schedule != nullptr && schedule->is_whole;
        result.program = summarise(graph(), is_timed ? schedule : nullptr,
                                   is_timed ? result.timing->cycles : 0, program_, inputs_.ranks());
        if (is_timed && result.picture) picture_tasks(graph(), *schedule, *program_.sources, *result.picture);
        if (!is_timed) result.timing.reset();
    }

    LoadedProgram& program_;
    const ProgramOptions& options_;
    models::GlobalMemory gm_;
    ProgramInputs inputs_;
    ProgramWorkload workload_;
};

// An error is a doubt if other invented values run its lines without it.
void weigh_against_other_inventions(LoadedProgram& program, const ProgramOptions& options,
                                    const Arguments& others, KernelResult& result) {
    const auto is_doubtable = [](const Finding& finding) {
        return finding.severity == Severity::Error && finding.depends_on_data;
    };
    if (others.empty() || std::ranges::none_of(result.findings, is_doubtable)) return;
    const MutedOutput muted;
    const ProgramOptions plain{.dropped_edges = options.dropped_edges};
    const KernelResult other = ProgramRun(program, plain, others).run_all(false);
    std::set<FindingIdentity> shown;
    for (const Finding& finding : other.findings) shown.emplace(finding);
    const auto was_missed = [&](const SourceLine& line) {
        return std::ranges::binary_search(other.coverage.unreached, line);
    };
    for (Finding& finding : result.findings) {
        if (other.obstacle.has_value() > result.obstacle.has_value() || !is_doubtable(finding) ||
            shown.contains(FindingIdentity(finding)) || std::ranges::any_of(finding.locations, was_missed))
            continue;
        finding.severity = Severity::Warning;
        finding.cause = 0;
        for (const auto& [name, value] : others)
            finding.doubtful_args.push_back(name.substr(0, name.rfind('.')));
        finding.notes.push_back(
            fmt::format("only some invented inputs show this; give the real {} with --arg",
                        fmt::join(finding.doubtful_args, ", ")));
    }
    std::ranges::stable_sort(result.findings, {}, &Finding::severity);
}

void witness_races(LoadedProgram& program, const ProgramOptions& options, KernelResult& result) {
    const MutedOutput muted;
    const auto rerun = [&](const Experiment& experiment) {
        const ProgramOptions again{.dropped_edges = options.dropped_edges,
                                   .only_task = options.only_task,
                                   .experiment = &experiment};
        ProgramRun run(program, again);
        return options.only_task ? run.run_one(*options.only_task) : run.run_all(false);
    };
    std::string command = options.command;
    for (const auto& [earlier, later] : options.dropped_edges)
        command += fmt::format(" --without-edge {}={}", earlier, later);
    if (options.only_task)
        command += fmt::format(" --task {} --rank {}", options.only_task->number, options.only_task->rank);
    add_witnesses_in_budget(
        result, {rerun, *program.sources, command, [](const std::string&, uint64_t) { return ""; }},
        program.settings.wanted_witnesses());
}

}  // namespace

KernelResult run_program(LoadedProgram& program, const ProgramOptions& options) {
    std::optional<ProgramRun> run(std::in_place, program, options);
    KernelResult result = options.only_task ? run->run_one(*options.only_task) : run->run_all(true);
    const Arguments others = options.only_task ? Arguments() : run->other_inventions();
    run.reset();
    weigh_against_other_inventions(program, options, others, result);

    const Settings& settings = program.settings;
    witness_races(program, options, result);
    result.file = settings.file;
    result.arch = isa::name(*settings.arch);
    result.arch_reason = settings.arch_reason;
    result.chip = program.chip.name;
    result.args = settings.args;
    for (Finding& finding : result.findings) {
        if (!finding.task || !finding.command.empty()) continue;
        const std::string rank = finding.task->rank > 0 ? fmt::format(" --rank {}", finding.task->rank) : "";
        finding.command = fmt::format("{} --task {}{}", options.command, finding.task->number, rank);
    }
    return result;
}

}  // namespace aicsim::sim
