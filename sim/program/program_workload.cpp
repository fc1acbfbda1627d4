#include "sim/program/program_workload.hpp"

#include <fmt/format.h>

#include "sim/program/missing_edge.hpp"

namespace aicsim::sim {

ProgramWorkload::ProgramWorkload(LoadedProgram& program, const ProgramInputs& inputs,
                                 models::GlobalMemory& gm, Preparation prepare)
    : program_(program),
      inputs_(inputs),
      gm_(gm),
      prepare_(std::move(prepare)),
      ranks_(inputs.ranks()),
      ends_(inputs.calls().size()) {
    for (size_t call = 0; call < ends_.size(); ++call)
        ranks_[inputs.calls()[call].rank].calls.push_back(call);
}

void ProgramWorkload::feed(models::System& system) {
    system_ = &system;
    for (int rank = static_cast<int>(runtimes_.size()); rank < inputs_.ranks(); ++rank)
        prepare_(rank, runtimes_.emplace_back(program_, graph_, system, gm_, rank));
    for (bool has_moved = true; std::exchange(has_moved, false);) {
        for (int rank = 0; rank < std::ssize(ranks_); ++rank) has_moved |= go_on(rank);
    }
    first_made_up_value_ = system.first_made_up_value();
    for (; tasks_seen_ < graph_.size() && program_.has_unusable_kernel(); ++tasks_seen_) {
        const KernelTeam* team = graph_.tasks()[tasks_seen_].team;
        has_stepped_over_ |= team != nullptr && team->obstacle != nullptr;
    }
    for (RankRuntime& runtime : runtimes_) {
        runtime.reclaim();
        const auto has_ended = [&](const Dependency& one) { return system.has_ended(one.earlier); };
        if (runtime.kept_back && std::ranges::all_of(runtime.kept_back->second, has_ended))
            ready_.insert(&runtime);
    }
}

bool ProgramWorkload::go_on(int number) {
    Device& rank = ranks_[number];
    if (rank.calls.empty()) return false;
    const BoundCall& call = inputs_.calls()[rank.calls.front()];
    if (!rank.running) {
        std::vector<models::TaskId> after;
        for (const size_t earlier : call.after) {
            if (!ends_[earlier]) return false;
            after.push_back(*ends_[earlier]);
        }
        rank.running.emplace(program_, call, runtimes_[number],
                             runtimes_[number].begin_call(call.program, after));
    }
    rank.running->resume(*system_, statics_);
    if (!rank.running->has_returned()) return false;
    rank.running.reset();
    ends_[rank.calls.front()] = runtimes_[number].end_call();
    rank.calls.pop_front();
    return true;
}

const Orchestration::Failure* ProgramWorkload::failure() const {
    const auto failed = std::ranges::find_if(
        ranks_, [](const Device& rank) { return rank.running && rank.running->failure(); });
    return failed != ranks_.end() ? &*failed->running->failure() : nullptr;
}

bool ProgramWorkload::may_lack_values() const {
    return has_stepped_over_ || system_->first_made_up_value() != 0;
}

std::string ProgramWorkload::title_of(models::TaskId task) const {
    const TaskLabel label = label_of(task);
    const std::string rank = ranks_.size() > 1 ? fmt::format(" of rank {}", label.rank) : "";
    return graph_[task].has_own_number() ? fmt::format("task {} (`{}`){}", label.number, label.kernel, rank)
                                         : "the orchestration" + rank;
}

void ProgramWorkload::advise(const TaskConflict& conflict, Finding& finding) const {
    if (graph_[conflict.first].rank != graph_[conflict.second].rank)
        return Workload::advise(conflict, finding);
    advise_edge(graph_, conflict, finding);
}

void ProgramWorkload::on_step(const models::Step& step) {
    const isa::Instruction& instruction = step.instruction;
    const bool reads_a_scalar = instruction.pipe == isa::Pipe::S && !instruction.accesses.front().writes();
    if ((!reads_a_scalar && !instruction.add_indexed_accesses) || !may_lack_values()) return;
    is_steered_.resize(graph_.size());
    is_steered_[isa::index_of(step.core.task)] = true;
}

void ProgramWorkload::review(Finding& finding) const {
    const auto is_steered = [&](std::optional<models::TaskId> task) {
        return task && isa::index_of(*task) < is_steered_.size() && is_steered_[isa::index_of(*task)];
    };
    if (finding.severity != Severity::Error || !finding.depends_on_data ||
        !(is_steered(finding.task_id) || is_steered(finding.earlier_task_id)))
        return;
    finding.severity = Severity::Warning;
    finding.notes.emplace_back(
        "the task's addresses turn on values that were not computed, so real ones may not show this");
}

}  // namespace aicsim::sim
