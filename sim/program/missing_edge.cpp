#include "sim/program/missing_edge.hpp"

#include <fmt/format.h>

#include "sim/program/tensor_geometry.hpp"

namespace aicsim::sim {
namespace {

constexpr int kMostCauses = 64;

// How a task has declared the bytes.
struct Declaration {
    const abi::TaskTensor* tensor = nullptr;  // null if none of its tensors is over that buffer
    ptrdiff_t argument = 0;
    bool is_in_view = false;

    [[nodiscard]] bool is(abi::TaskTensor::Use use) const { return tensor->use == use; }
};

Declaration declaration_of(const SubmittedTask& task, uint64_t address) {
    Declaration found;
    for (const abi::TaskTensor& tensor : task.tensors) {
        if (address - tensor.address < tensor.bytes && !found.is_in_view)
            found = {&tensor, &tensor - task.tensors.data(), spans(tensor, address)};
    }
    return found;
}

struct Reason {
    std::string why, remedy;  // the remedy is one besides an explicit dependency
};

std::optional<Reason> flaw_in(const SubmittedTask& task, const Declaration& declared) {
    const uint64_t number = task.number;
    if (task.is_in_manual_scope)
        return Reason{
            fmt::format("task {} is in a manual scope, where only explicit dependencies count", number)};
    if (declared.tensor == nullptr) {
        return Reason{fmt::format("those bytes are in none of the tensors of task {}", number),
                      fmt::format("pass the tensor to task {} too", number)};
    }
    if (!declared.is_in_view) {
        return Reason{
            fmt::format("task {} reaches outside the view that is its tensor {}", number, declared.argument),
            "widen that view, or correct the kernel's offset"};
    }
    if (declared.tensor->is_manual)
        return Reason{fmt::format("tensor {} of task {} is `manual_dep`", declared.argument, number)};
    return std::nullopt;
}

Reason reason_for(const SubmittedTask& first, const SubmittedTask& second, const TaskConflict& conflict) {
    using enum abi::TaskTensor::Use;
    const Declaration earlier = declaration_of(first, conflict.address),
                      later = declaration_of(second, conflict.address);
    for (const std::optional<Reason>& flaw : {flaw_in(second, later), flaw_in(first, earlier)}) {
        if (flaw) return *flaw;
    }
    const auto as_inout = [](const SubmittedTask& task, const Declaration& declared) {
        return fmt::format("pass tensor {} of task {} with add_inout", declared.argument, task.number);
    };
    if (!conflict.first_writes) {
        return {"simpler never orders a write after a read",
                as_inout(first, earlier) + (later.is(InOut) ? "" : ", and " + as_inout(second, later))};
    }
    if (earlier.is(Input) || earlier.is(NoDependency))
        return {fmt::format("task {} writes its tensor {}, but does not declare that", first.number,
                            earlier.argument),
                as_inout(first, earlier)};
    if (later.is(Output) || later.is(NoDependency)) {
        return {fmt::format("{} waits for no earlier writer", later.is(Output) ? "add_output" : "add_no_dep"),
                as_inout(second, later)};
    }
    return {"the runtime finds no overlap between the views that the two declare",
            "make the views hold all that the kernels touch"};
}

}  // namespace

void advise_edge(const DependencyGraph& graph, const TaskConflict& conflict, Finding& finding) {
    const SubmittedTask& first = graph[conflict.first];
    const SubmittedTask& second = graph[conflict.second];
    if (second.kind == TaskRequest::Kind::Access) {
        finding.notes.emplace_back(
            "get_tensor_data and set_tensor_data wait only for a tensor's creator and its declared writers, "
            "the latter "
            "also for their consumers, and a plain pointer waits for nothing");
        finding.fix =
            fmt::format("pass the tensor to task {} with add_inout, outside any manual scope", first.number);
        return;
    }
    const Reason reason = second.access.address == conflict.address && !conflict.second_writes
                              ? Reason{"a predicate adds no dependency of its own"}
                              : reason_for(first, second, conflict);
    finding.notes.push_back(fmt::format("the edge from task {} to task {} is missing: {}", first.number,
                                        second.number, reason.why));
    finding.fix = fmt::format("give task {} the task_id() of task {} with set_dependencies or add_dep",
                              second.number, first.number);
    if (!reason.remedy.empty()) finding.fix = reason.remedy + "; or " + finding.fix;
}

void group_by_missing_edge(const DependencyGraph& graph, std::vector<Finding>& findings) {
    const auto is_edge = [&](const Finding& one) {
        return one.earlier_task_id && one.severity == Severity::Error &&
               graph[*one.earlier_task_id].rank == one.task->rank;
    };
    const auto end = std::stable_partition(findings.begin(), findings.end(), is_edge);
    // An edge cures the races of tasks before its start with those after its end, and they lie further apart.
    std::stable_sort(findings.begin(), end, [](const Finding& a, const Finding& b) {
        return std::tie(*a.task_id, *b.earlier_task_id) < std::tie(*b.task_id, *a.earlier_task_id);
    });
    int causes = 0;
    for (auto root = findings.begin(); root != end && causes < kMostCauses; ++root) {
        if (root->cause != 0) continue;
        const std::vector<bool> before = graph.ancestors_of(*root->earlier_task_id),
                                after = graph.descendants_of(*root->task_id);
        ++causes;
        for (auto other = std::next(root); other != end; ++other) {
            if (other->cause == 0 && before[isa::index_of(*other->earlier_task_id)] &&
                after[isa::index_of(*other->task_id)])
                other->cause = root->cause = causes;
        }
    }
}

}  // namespace aicsim::sim
